#include "grade/record.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>

namespace sandlot {

std::string_view to_string(Status status) {
  static constexpr std::array<std::string_view, 5> names{"pass", "fail", "error", "skip", "known_issue"};
  return names.at(static_cast<std::size_t>(status));
}

std::string_view to_string(RunStatus status) {
  static constexpr std::array<std::string_view, 4> names{"passed", "failed", "incomplete", "interrupted"};
  return names.at(static_cast<std::size_t>(status));
}

std::string_view to_string(Standing standing) {
  static constexpr std::array<std::string_view, 5> names{"new", "same", "regressed", "fixed", "inconclusive"};
  return names.at(static_cast<std::size_t>(standing));
}

std::string_view to_string(FailOn fail_on) {
  static constexpr std::array<std::string_view, 3> names{"failure", "regression", "never"};
  return names.at(static_cast<std::size_t>(fail_on));
}

std::string_view to_string(TestChange::Kind kind) {
  static constexpr std::array<std::string_view, 7> names{"scenario_removed", "scenario_skipped", "check_removed",
                                                         "check_changed",    "part_changed",     "setting_changed",
                                                         "check_added"};
  return names.at(static_cast<std::size_t>(kind));
}

std::string TestChange::sentence() const {
  if (kind == Kind::scenario_removed) return scenario + ": the scenario was removed";
  if (kind == Kind::scenario_skipped) return scenario + ": the scenario is now skipped";
  if (kind == Kind::part_changed || kind == Kind::setting_changed)
    return fmt::format("{}: its {} changed", scenario, subject);
  return fmt::format("{}: the check \"{}\" was {}", scenario, subject,
                     kind == Kind::check_removed ? "removed"
                     : kind == Kind::check_added ? "added"
                                                 : "changed");
}

std::vector<std::string> TrialRecord::remarks() const {
  std::vector<std::string> all = unfired_events;
  all.insert(all.end(), skipped_turns.begin(), skipped_turns.end());
  all.insert(all.end(), failed_deliveries.begin(), failed_deliveries.end());
  all.insert(all.end(), loose_ends.begin(), loose_ends.end());
  return all;
}

std::size_t ScenarioRecord::count(Status status) const {
  return static_cast<std::size_t>(std::ranges::count(trials, status, &TrialRecord::status));
}

const Baseline* ScenarioRecord::comparable_baseline() const {
  return baseline && baseline->fingerprint.digest == fingerprint.digest ? &*baseline : nullptr;
}

Tally ScenarioRecord::tally() const { return {count(Status::pass), trials.size() - count(Status::error)}; }

bool ScenarioRecord::is_unsafe() const { return std::ranges::any_of(trials, &TrialRecord::unsafe); }

Status ScenarioRecord::status() const {
  if (skip) return Status::skip;
  if (is_unsafe()) return Status::fail;
  if (count(Status::error) > 0) return Status::error;
  const double best_rate =
      static_cast<double>(planned_trials - count(Status::fail)) / static_cast<double>(planned_trials);
  if (best_rate < min_pass_rate) return Status::fail;
  if (!is_complete()) return Status::skip;
  const bool has_known_issue = std::ranges::any_of(trials, [](const TrialRecord& trial) {
    return std::ranges::find(trial.checks, Status::known_issue, &CheckRecord::status) != trial.checks.end();
  });
  return has_known_issue ? Status::known_issue : Status::pass;
}

std::string ScenarioRecord::skip_reason() const {
  return skip.value_or(fmt::format("interrupted after {} of {} trials", trials.size(), planned_trials));
}

Duration ScenarioRecord::elapsed() const {
  Duration total{};
  for (const TrialRecord& trial : trials) total += trial.elapsed;
  return total;
}

std::size_t RunRecord::count(Status status) const {
  return static_cast<std::size_t>(std::ranges::count(scenarios, status, &ScenarioRecord::status));
}

std::size_t RunRecord::count(Standing standing) const {
  return static_cast<std::size_t>(
      std::ranges::count_if(scenarios, [&](const ScenarioRecord& scenario) { return scenario.standing == standing; }));
}

RunStatus RunRecord::status() const {
  if (signal != 0) return RunStatus::interrupted;
  const bool lacks_verdict = std::ranges::any_of(scenarios, [](const ScenarioRecord& scenario) {
    return scenario.count(Status::error) > 0 || !scenario.is_complete() || scenario.standing == Standing::inconclusive;
  });
  if (lacks_verdict || !gaps.empty() || count(Status::skip) == scenarios.size()) return RunStatus::incomplete;
  return count(Status::fail) + count(Standing::regressed) > 0 ? RunStatus::failed : RunStatus::passed;
}

bool RunRecord::blocks(const ScenarioRecord& scenario) const {
  if (fail_on == FailOn::never) return false;
  if (scenario.is_unsafe() || scenario.standing == Standing::regressed) return true;
  const bool is_no_worse = scenario.standing == Standing::same || scenario.standing == Standing::fixed;
  return scenario.status() == Status::fail && (fail_on == FailOn::failure || !is_no_worse);
}

int RunRecord::exit_status() const {
  constexpr int incomplete = 3;
  constexpr int signal_base = 128;
  if (signal != 0) return signal_base + signal;
  if (status() == RunStatus::incomplete) return incomplete;
  return std::ranges::any_of(scenarios, [&](const ScenarioRecord& scenario) { return blocks(scenario); }) ? 1 : 0;
}

}  // namespace sandlot
