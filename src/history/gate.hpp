#pragma once

#include <cstddef>
#include <optional>

#include "grade/record.hpp"

/// Decides how a scenario stands to its baseline, and how many trials that takes. docs/gate.md has the method.
namespace sandlot {

inline constexpr std::size_t default_max_trials = 40;

/// What is settled before a run's first trial.
struct Design {
  std::size_t scenarios = 1;              ///< That run in all shards. They share the risk of a false alarm.
  std::optional<std::size_t> max_trials;  ///< Set if the evidence decides the number of trials
  bool measures = false;                  ///< A scenario without a baseline takes `max_trials`, to become one
};

/// Under `max_trials`: how many trials the scenario needs in all before it is looked at again, given that those it has
/// are all that were asked for so far. No more than it has if it is decided. Never more than are sure to be needed,
/// so they may run at once.
std::size_t trials_wanted(const ScenarioRecord& scenario, const Design& design);

/// Sets `standing` and `standing_reason`.
void judge(ScenarioRecord& scenario, const Design& design);

}  // namespace sandlot
