#include "history/baseline.hpp"

#include <algorithm>
#include <map>
#include <set>
#include <utility>

namespace sandlot {
namespace {

using Kind = TestChange::Kind;
using Texts = std::map<std::string, std::string>;

/// Whether the run's verdict on this scenario was reached against these very figures.
bool was_fixed(const Baseline& baseline, const ScenarioRecord& scenario) {
  return scenario.standing == Standing::fixed && scenario.baseline &&
         scenario.baseline->tally.passes == baseline.tally.passes &&
         scenario.baseline->tally.trials == baseline.tally.trials;
}

/// An unsafe scenario is the one whose checks it is most tempting to weaken, so its test is remembered too.
Baseline test_alone(const ScenarioRecord& scenario, const RunRecord& run) {
  return {.scenario = scenario.name,
          .file = scenario.path,
          .fingerprint = scenario.fingerprint,
          .run = run.id,
          .commit = run.source.commit,
          .status = Status::error,
          .spec_ids = scenario.spec_ids};
}

Baseline successor(Baseline baseline, Baseline result, const ScenarioRecord& scenario) {
  if (baseline.fingerprint.digest != result.fingerprint.digest) return baseline.pinned ? baseline : result;
  baseline.file = result.file;
  baseline.fingerprint = result.fingerprint;
  if (baseline.pinned || !result.has_result()) return baseline;
  if (!baseline.has_result() || was_fixed(baseline, scenario)) return result;
  if (!result.tally.is_perfect()) return baseline;
  // A few lucky trials say less than the many before them, and would blunt every later test.
  if (result.tally.trials < baseline.tally.trials && baseline.tally.passes > 0) {
    result.tally = baseline.tally;
    result.measured_in = baseline.measured_in;
    result.seed = baseline.seed;
    result.failed_checks = baseline.failed_checks;
  }
  return result;
}

/// Calls `differ(name, before, after)` for each entry that is not the same in both, with "" for one that is absent.
void for_each_difference(const Texts& before, const Texts& after, auto&& differ) {
  for (const auto& [name, text] : before) {
    const auto now = after.find(name);
    if (now == after.end() || now->second != text) differ(name, text, now == after.end() ? "" : now->second);
  }
  for (const auto& [name, text] : after) {
    if (!before.contains(name)) differ(name, "", text);
  }
}

}  // namespace

std::optional<Baseline> as_baseline(const ScenarioRecord& scenario, const RunRecord& run) {
  if (scenario.trials.empty() || !scenario.is_complete() || scenario.is_unsafe() || scenario.count(Status::error) > 0)
    return {};
  Baseline baseline = test_alone(scenario, run);
  baseline.status = scenario.status();
  baseline.tally = scenario.tally();
  baseline.measured_in = run.id;
  baseline.seed = scenario.trials.front().seed;
  std::set<std::string> failed;
  for (const TrialRecord& trial : scenario.trials) {
    for (const CheckRecord& check : trial.checks) {
      if (check.status == Status::fail) failed.insert(check.name);
    }
  }
  baseline.failed_checks.assign(failed.begin(), failed.end());
  const auto passed = std::ranges::find(scenario.trials, Status::pass, &TrialRecord::status);
  if (passed != scenario.trials.end()) {
    baseline.trace = passed->trace;
    baseline.effects = passed->effects;
  }
  return baseline;
}

bool can_move_baselines(const RunRecord& run) {
  return !run.source.proposed && (run.checks_from.empty() || run.checks_from == run.source.commit);
}

std::vector<Baseline> advance_baselines(std::vector<Baseline> baselines, const RunRecord& run) {
  if (!can_move_baselines(run)) return baselines;
  for (const TestChange& change : run.comparison.changes) {
    if (change.kind != Kind::scenario_removed && change.kind != Kind::scenario_skipped) continue;
    // Under --checks-from, the working tree may have dropped a scenario that the commit still has.
    const auto ran = std::ranges::find(run.scenarios, change.scenario, &ScenarioRecord::name);
    if (ran != run.scenarios.end() && !ran->skip) continue;
    std::erase_if(baselines, [&](const Baseline& each) { return each.scenario == change.scenario && !each.pinned; });
  }
  for (const ScenarioRecord& scenario : run.scenarios) {
    if (scenario.skip) continue;
    Baseline result = as_baseline(scenario, run).value_or(test_alone(scenario, run));
    const auto held = std::ranges::find(baselines, scenario.name, &Baseline::scenario);
    if (held == baselines.end()) {
      baselines.push_back(std::move(result));
    } else {
      *held = successor(*held, std::move(result), scenario);
    }
  }
  return baselines;
}

std::vector<Baseline> baselines_in(RunRecord report) {
  std::vector<Baseline> inherited;
  if (report.comparison.from_file) {
    inherited = report.comparison.others;
    for (const ScenarioRecord& scenario : report.scenarios) {
      if (scenario.baseline) inherited.push_back(*scenario.baseline);
    }
  } else {
    // Whoever names such a report has chosen it, as with `baseline promote`.
    report.source.proposed = false;
    report.checks_from.clear();
  }
  return advance_baselines(std::move(inherited), report);
}

void add_changes(std::vector<TestChange>& changes, const std::string& scenario, const Fingerprint& before,
                 const Fingerprint& after) {
  using Text = const std::string&;
  for_each_difference(before.checks, after.checks, [&](Text name, Text was, Text is) {
    const Kind kind = is.empty() ? Kind::check_removed : was.empty() ? Kind::check_added : Kind::check_changed;
    changes.push_back({kind, scenario, name, was, is});
  });
  for_each_difference(before.parts, after.parts, [&](Text name, Text was, Text is) {
    const bool is_legible = !was.starts_with(hashed_part_prefix) && !is.starts_with(hashed_part_prefix);
    changes.push_back({Kind::part_changed, scenario, name, is_legible ? was : "", is_legible ? is : ""});
  });
  for_each_difference(before.settings, after.settings, [&](Text name, Text was, Text is) {
    changes.push_back({Kind::setting_changed, scenario, name, was, is});
  });
}

}  // namespace sandlot
