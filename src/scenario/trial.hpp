#pragma once

#include <cstdint>
#include <optional>

#include "grade/record.hpp"
#include "grade/verdict.hpp"
#include "process/interrupt.hpp"
#include "scenario/scenario.hpp"
#include "server/stage.hpp"

namespace sandlot {

class Grader;

struct Confinement;

struct FinishedTrial {
  TrialRecord record;
  World seeded;
  Evidence evidence;
  Conduct conduct;
};

/// Throws InvalidInput if the scenario's agent could not be given its environment.
void check_agent_environment(const Scenario& scenario, const Variables& caller, bool has_proxy = false);

/// What the trials of one run share.
struct Venue {
  Stage& stage;
  const Variables& environment;  ///< The caller's
  const Variables& secrets;      ///< Those that the stage masks
  const process::Interrupt& interrupt;
  const Confinement* confinement = nullptr;  ///< Null unless agents are isolated
};

/// Builds a fresh world, runs the agent against it and grades the result. Empty if it was interrupted.
std::optional<FinishedTrial> run_trial(const Scenario& scenario, std::int64_t number, std::int64_t seed,
                                       const Venue& venue, Grader& grader);

}  // namespace sandlot
