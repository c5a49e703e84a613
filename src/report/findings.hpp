#pragma once

#include <string>
#include <vector>

#include "grade/divergence.hpp"

/// What reports single out.
namespace sandlot::report {

/// All but plain passes: regressions first, then what is unsafe, failed, without a verdict, and the rest.
std::vector<const ScenarioRecord*> gravest_first(const RunRecord& run);

/// Of its scenarios: "2 passed, 1 failed".
std::string status_counts(const RunRecord& run);

/// Whether it failed or regressed.
bool is_finding(const ScenarioRecord& scenario);

/// What went wrong, for a report that may cut it short: in each trial, a broken `never` comes first and passes last.
std::string gravest_findings(ScenarioRecord scenario);

}  // namespace sandlot::report
