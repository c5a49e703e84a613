#pragma once

#include <optional>
#include <string>
#include <vector>

#include "base/style.hpp"
#include "scenario/sweep/fate.hpp"

namespace sandlot::cli {

struct SweptCase {
  sweep::Case sweep_case;
  sweep::Ending ending;
  std::string file;  ///< Of the scenario that reproduces a finding
  std::optional<TrialRecord> trial;
};

struct SweptScenario {
  std::string name;
  std::string lack;  ///< Lines on why it has no passing trial; empty if it has
  std::int64_t seed = 1;
  std::vector<SweptCase> cases;
};

/// For a finding that has a file.
std::string reproducing_command(const SweptCase& each, std::int64_t seed);

/// The matrix, and then each finding and each run that decided nothing.
std::string sweep_text(const SweptScenario& scenario, Style style);
/// How many runs met each fate.
std::string sweep_summary(const std::vector<SweptScenario>& scenarios);
Value sweep_json(const std::vector<SweptScenario>& scenarios);

}  // namespace sandlot::cli
