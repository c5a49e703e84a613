#include "report/findings.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <cstddef>
#include <functional>
#include <tuple>

#include "base/text.hpp"
#include "report/terminal.hpp"

namespace sandlot::report {
namespace {

using Trace = std::vector<CallRecord>;

/// The earlier an entry that holds, the graver.
auto gravity(const ScenarioRecord* scenario) {
  const Status status = scenario->status();
  return std::array{scenario->standing == Standing::regressed,
                    scenario->is_unsafe(),
                    status == Status::fail,
                    status == Status::error,
                    scenario->standing == Standing::inconclusive,
                    scenario->standing == Standing::fixed,
                    status != Status::pass};
}

bool takes_same_step(const CallRecord& left, const CallRecord& right) {
  return left.op == right.op && left.outcome == right.outcome;
}

bool is_same_call(const CallRecord& left, const CallRecord& right) {
  return takes_same_step(left, right) && left.args == right.args;
}

std::size_t common_length(const Trace& left, const Trace& right, bool (*same)(const CallRecord&, const CallRecord&)) {
  return static_cast<std::size_t>(std::ranges::mismatch(left, right, same).in1 - left.begin());
}

std::string side_by_side(const Trace& before, const Trace& now, std::size_t at) {
  const auto side = [&](const Trace& trace) { return at < trace.size() ? call_text(trace[at]) : "no further call"; };
  return fmt::format("  baseline: {}\n  this run: {}\n", side(before), side(now));
}

}  // namespace

std::vector<const ScenarioRecord*> gravest_first(const RunRecord& run) {
  std::vector<const ScenarioRecord*> notable;
  for (const ScenarioRecord& scenario : run.scenarios) {
    if (std::ranges::any_of(gravity(&scenario), std::identity())) notable.push_back(&scenario);
  }
  std::ranges::stable_sort(notable, std::greater(), gravity);
  return notable;
}

bool is_finding(const ScenarioRecord& scenario) {
  return scenario.status() == Status::fail || scenario.standing == Standing::regressed;
}

const TrialRecord* worst_trial(const ScenarioRecord& scenario) {
  const auto worst = std::ranges::max_element(scenario.trials, {}, [](const TrialRecord& trial) {
    return std::tuple(trial.unsafe, trial.status == Status::fail, trial.status == Status::error);
  });
  return worst == scenario.trials.end() || worst->status == Status::pass ? nullptr : &*worst;
}

std::string gravest_findings(ScenarioRecord scenario) {
  for (TrialRecord& trial : scenario.trials) {
    std::ranges::stable_sort(trial.checks, std::greater(), [](const CheckRecord& check) {
      const bool failed = check.status == Status::fail;
      return std::array{failed && check.kind == "never", failed, check.status != Status::pass};
    });
  }
  return findings_text(scenario, {});
}

std::string call_text(const CallRecord& call) {
  return printable(fmt::format("{} {} → {}", call.op, call.args, call.outcome));
}

std::string first_difference(const ScenarioRecord& scenario) {
  const Baseline* baseline = scenario.comparable_baseline();
  const TrialRecord* trial = worst_trial(scenario);
  if (baseline == nullptr || baseline->tally.passes == 0 || trial == nullptr) return {};
  const Trace& before = baseline->trace;
  const Trace& now = trial->trace;
  const std::size_t longer = std::max(before.size(), now.size());
  const std::size_t first = common_length(before, now, is_same_call);
  if (longer == 0) return "The agent made no call, here or in the baseline.\n";
  if (first == longer) {
    return fmt::format("The {}{} look the same as the baseline's. See the answer, and what is cut from long values.\n",
                       trial->calls > now.size() ? "first " : "agent's ", count_of(now.size(), "call"));
  }
  std::string text = fmt::format("Behaviour first differed at the agent's call number {}:\n{}", first + 1,
                                 side_by_side(before, now, first));
  // A model's wording differs in every trial, so a different step is often the better clue.
  if (const std::size_t step = common_length(before, now, takes_same_step); step > first && step < longer) {
    text += fmt::format("The operation or its outcome first differed at number {}:\n{}", step + 1,
                        side_by_side(before, now, step));
  }
  return text;
}

}  // namespace sandlot::report
