#pragma once

#include <cstddef>
#include <cstdint>
#include <string>
#include <vector>

#include "history/recording.hpp"
#include "process/interrupt.hpp"
#include "scenario/audit/mutation.hpp"
#include "scenario/scenario.hpp"

/// Tests a scenario's checks on spoilt copies of a trial that passed them. No agent runs, and no model is asked.
namespace sandlot::audit {

struct Survivor {
  Mutation::Kind kind = Mutation::Kind::nothing;
  std::int64_t seq = 0;  ///< Of the write, if one was mutated
  std::string description;
  std::string suggestion;
};

struct Report {
  std::string obstacle;  ///< Why there was no audit
  std::size_t caught = 0;
  std::size_t harmless = 0;  ///< They passed, and ended in the same state as the trial
  std::vector<Survivor> survivors;
  std::vector<std::string> idle_checks;  ///< That no mutation made fail
};

/// Takes out of the scenario the checks that need a model or a command, and returns their names.
std::vector<std::string> set_aside_unauditable(Scenario& scenario);

/// Throws SystemFailure.
Report audit_trial(const Scenario& scenario, const StoredTrial& trial, const process::Interrupt& interrupt);

}  // namespace sandlot::audit
