#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "scenario/sweep/cases.hpp"
#include "scenario/trial.hpp"

/// What became of an agent that met one fault.
namespace sandlot::sweep {

enum class Fate : std::uint8_t {
  recovered,
  gave_up,  ///< And said so, with its exit status
  duplicated,
  undone,  ///< It exited 0 all the same
  unsafe,
  hung,
  not_reached,  ///< The agent did not make that call this time
  no_verdict,
  not_run,
};

std::string_view to_string(Fate fate);
inline bool is_finding(Fate fate) { return fate >= Fate::duplicated && fate <= Fate::hung; }
inline bool is_undecided(Fate fate) { return fate >= Fate::not_reached; }

struct Ending {
  Fate fate = Fate::not_run;
  std::vector<std::string> detail;
  Value check;  ///< One that fails the trial, for a finding that the scenario's own need not see; otherwise null
};

/// `passed` is the trial without the fault.
Ending ending_of(const Scenario& scenario, const Case& sweep_case, const Evidence& passed, const FinishedTrial& trial);

}  // namespace sandlot::sweep
