#pragma once

#include <string>
#include <vector>

#include "grade/record.hpp"

/// What the reports on a pull request single out.
namespace sandlot::report {

/// All but plain passes: regressions first, then what is unsafe, failed, without a verdict, and the rest.
std::vector<const ScenarioRecord*> gravest_first(const RunRecord& run);

/// Whether it failed or regressed.
bool is_finding(const ScenarioRecord& scenario);

/// An unsafe one, or else one that failed, or else an error. Null if all passed.
const TrialRecord* worst_trial(const ScenarioRecord& scenario);

/// What went wrong, for a report that may cut it short: in each trial, a broken `never` comes first and passes last.
std::string gravest_findings(ScenarioRecord scenario);

/// `slack.chat.postMessage {channel: "C1"} → ok`, printable.
std::string call_text(const CallRecord& call);

/// Lines on where the worst trial's calls first left those of the baseline. Empty if there is nothing to compare.
std::string first_difference(const ScenarioRecord& scenario);

}  // namespace sandlot::report
