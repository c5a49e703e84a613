#include "cli/sweep_record.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "base/text.hpp"
#include "cli/invocation.hpp"
#include "grade/explain.hpp"
#include "grade/trace.hpp"
#include "scenario/secrets.hpp"

namespace sandlot::cli {
namespace {

std::string fault_text(const sweep::Case& each) {
  return fmt::format("{} on {} #{}", to_string(each.fail), each.op, each.nth);
}

Baseline unfaulted(const Evidence& passed, const Mask& mask) {
  TrialRecord trial;
  add_trace(trial, passed, Aliases(passed));
  mask_texts(trial, mask);
  return {.tally = {1, 1}, .seed = passed.after.blueprint().seed, .trace = trial.trace, .effects = trial.effects};
}

}  // namespace

std::string case_name(const std::string& scenario, const sweep::Case& sweep_case) {
  return fmt::format("{}: {}", scenario, fault_text(sweep_case));
}

TrialRecord case_trial(const SweptCase& each, const FinishedTrial& trial, const Mask& mask) {
  const auto& [fate, detail, added_check] = each.ending;
  CheckRecord check{.name = "copes with " + fault_text(each.sweep_case),
                    .kind = "sweep",
                    .status = is_finding(fate)     ? Status::fail
                              : is_undecided(fate) ? Status::error
                                                   : Status::pass,
                    .detail = detail,
                    .cause = std::string(sweep::to_string(fate))};
  for (const Entry* call : agent_calls(trial.evidence)) {
    const std::string line = "  " + describe_entry(*call);
    if (!call->fault.is_null() || std::ranges::count(detail, line) > 0) check.calls.push_back(call->seq);
  }
  if (!each.file.empty()) check.detail.push_back("reproduce with: " + reproducing_command(each, trial.record.seed));
  TrialRecord record = trial.record;
  record.status = check.status;
  record.checks.insert(record.checks.begin(), std::move(check));
  mask_texts(record, mask);
  return record;
}

void add_cases_to(RunRecord& run, const Scenario& scenario, const SweptScenario& swept, const Evidence* passed,
                  const Mask& mask) {
  if (passed == nullptr) {
    run.gaps.push_back(mask.text(fmt::format("{} was not swept: {}", swept.name, trim(swept.lack))));
    return;
  }
  const Baseline baseline = unfaulted(*passed, mask);
  for (const SweptCase& each : swept.cases) {
    const sweep::Case& sweep_case = each.sweep_case;
    ScenarioRecord& record = run.scenarios.emplace_back();
    record.name = case_name(swept.name, sweep_case);
    record.description = mask.text(scenario.description);
    record.file = scenario.source.location().file;
    record.agent = mask.text(command_of(scenario.agent));
    record.fingerprint.parts = {{"swept", swept.name},
                                {"fault", std::string(to_string(sweep_case.fail))},
                                {"subject", fmt::format("{} #{}", sweep_case.op, sweep_case.nth)},
                                {"seq", std::to_string(sweep_case.seq)}};
    if (!each.trial) {
      record.skip = "it was not run";
      continue;
    }
    record.planned_trials = 1;
    record.trials = {*each.trial};
    record.baseline = baseline;
    record.baseline->scenario = record.name;
  }
  const auto not_run = std::ranges::count_if(swept.cases, [](const SweptCase& each) { return !each.trial; });
  if (not_run > 0)
    run.gaps.push_back(
        fmt::format("{}: {} of {} were not run", swept.name, not_run, count_of(swept.cases.size(), "case")));
}

}  // namespace sandlot::cli
