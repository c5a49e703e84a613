#include "scenario/audit/audit.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "scenario/audit/rerun.hpp"
#include "scenario/audit/suggestion.hpp"
#include "scenario/regrade.hpp"
#include "world/circumstances.hpp"
#include "world/service.hpp"

namespace sandlot::audit {
namespace {

/// Whether each `wait_for` of the steps holds at the end.
std::vector<bool> waits_met(const Scenario& scenario, const Evidence& evidence, const ScopeShapes& shapes) {
  std::vector<bool> met;
  for (const TimedStep& each : scenario.plot.steps) {
    const auto* wait = std::get_if<Step::Wait>(&each.step.action);
    if (wait == nullptr) continue;
    expr::Scope scope = check_scope(evidence, shapes);
    scope.definitions = scenario.criteria.definitions;
    met.push_back(expr::evaluate_condition(wait->condition, scope).value_or(false));
  }
  return met;
}

std::string why_not_passed(const TrialRecord& record) {
  const auto check = std::ranges::find_if(record.checks, [](const CheckRecord& each) {
    return each.status != Status::pass && each.status != Status::known_issue;
  });
  if (check != record.checks.end())
    return fmt::format("check \"{}\": {}", check->name, sandlot::to_string(check->status));
  return record.problems.empty() ? "" : record.problems.front();
}

class Auditor {
 public:
  Auditor(const Scenario& scenario, const StoredTrial& trial, const process::Interrupt& interrupt)
      : scenario_(scenario),
        passed_(trial.evidence),
        interrupt_(interrupt),
        scorer_(scenario, trial, interrupt),
        shapes_(passed_.after.blueprint()),
        aliases_(passed_),
        changes_(net_changes(passed_, aliases_)),
        waits_(waits_met(scenario, passed_, shapes_)),
        adviser_(scenario.criteria, passed_, shapes_) {}

  Report run() && {
    // If the calls did not pass as they are, every mutant would seem to be caught.
    const TrialRecord unspoilt = verdict_on(rerun(passed_, nullptr));
    if (unspoilt.status != Status::pass)
      return {.obstacle = "the trial's calls do not pass as they are: " + why_not_passed(unspoilt)};
    for (const CheckRecord& check : unspoilt.checks) report_.idle_checks.push_back(check.name);
    for (const Mutation& mutation : mutations_of(passed_)) {
      if (interrupt_.signal() != 0) return {.obstacle = "it was interrupted"};
      try_mutation(mutation);
    }
    return std::move(report_);
  }

 private:
  TrialRecord verdict_on(const Evidence& evidence) {
    return decide(scenario_.criteria, evidence, scorer_.conduct(evidence), shapes_);
  }

  /// A real trial would have ended at that step.
  bool misses_a_wait(const Evidence& mutant) const {
    return !std::ranges::equal(waits_, waits_met(scenario_, mutant, shapes_), std::less_equal());
  }

  /// An operation that leaves no trace in the records still does something at the vendor.
  bool is_traceless(const Mutation& mutation) const {
    const Operation* operation =
        mutation.write != nullptr ? operation_of(*mutation.write, passed_.after.blueprint()) : nullptr;
    return operation != nullptr && operation->is_idle;
  }

  void try_mutation(const Mutation& mutation) {
    const Evidence mutant = rerun(passed_, &mutation);
    const TrialRecord record = verdict_on(mutant);
    for (const CheckRecord& check : record.checks) {
      if (check.status == Status::fail) std::erase(report_.idle_checks, check.name);
    }
    if (record.status != Status::pass || misses_a_wait(mutant)) {
      ++report_.caught;
      return;
    }
    const auto changes = net_changes(mutant, Aliases(mutant, &aliases_));
    const Departure departure{surplus(changes_, changes), surplus(changes, changes_)};
    if (departure.empty() && !is_traceless(mutation)) {
      ++report_.harmless;
      return;
    }
    report_.survivors.push_back({mutation.kind, mutation.write != nullptr ? mutation.write->seq : 0,
                                 mutation.description, adviser_.suggest(mutation, mutant, departure)});
  }

  const Scenario& scenario_;
  const Evidence& passed_;
  const process::Interrupt& interrupt_;
  Scorer scorer_;
  ScopeShapes shapes_;
  Aliases aliases_;
  std::vector<NetChange> changes_;
  std::vector<bool> waits_;
  Adviser adviser_;
  Report report_;
};

}  // namespace

std::vector<std::string> set_aside_unauditable(Scenario& scenario) {
  std::vector<std::string> names;
  for (const Check& check : scenario.criteria.checks) {
    if (!check.expression) names.push_back(check.name);
  }
  std::erase_if(scenario.criteria.checks, [](const Check& check) { return !check.expression; });
  return names;
}

Report audit_trial(const Scenario& scenario, const StoredTrial& trial, const process::Interrupt& interrupt) {
  return Auditor(scenario, trial, interrupt).run();
}

}  // namespace sandlot::audit
