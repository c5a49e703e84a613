#pragma once

#include <string>
#include <vector>

#include "cli/sweep_report.hpp"
#include "grade/record.hpp"
#include "value/mask.hpp"

/// A sweep as a run, which the history keeps and reports show like any other. Each case is a scenario of one trial,
/// whose first check is of the kind "sweep", with the case's fate as its cause. The parts of its fingerprint say where
/// it stands in the matrix, and its baseline is the trial without the fault.
namespace sandlot::cli {

/// "tell: lost_reply on slack.chat.postMessage #1".
std::string case_name(const std::string& scenario, const sweep::Case& sweep_case);

/// A case's trial, which passes or fails as its fate does.
TrialRecord case_trial(const SweptCase& each, const FinishedTrial& trial, const Mask& mask);

/// Adds a scenario for each case, and a gap for what was not swept. `passed` is null if there was no passing trial.
void add_cases_to(RunRecord& run, const Scenario& scenario, const SweptScenario& swept, const Evidence* passed,
                  const Mask& mask);

}  // namespace sandlot::cli
