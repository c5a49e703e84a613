#include "report/findings.hpp"

#include <algorithm>
#include <array>
#include <functional>

#include "base/text.hpp"
#include "report/terminal.hpp"

namespace sandlot::report {
namespace {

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

}  // namespace

std::vector<const ScenarioRecord*> gravest_first(const RunRecord& run) {
  std::vector<const ScenarioRecord*> notable;
  for (const ScenarioRecord& scenario : run.scenarios) {
    if (std::ranges::any_of(gravity(&scenario), std::identity())) notable.push_back(&scenario);
  }
  std::ranges::stable_sort(notable, std::greater(), gravity);
  return notable;
}

std::string status_counts(const RunRecord& run) {
  static constexpr std::array<std::pair<Status, std::string_view>, 5> words{
      {{Status::pass, "passed"},
       {Status::fail, "failed"},
       {Status::error, "without a verdict"},
       {Status::known_issue, "with a known issue"},
       {Status::skip, "skipped"}}};
  std::vector<std::string> counts;
  for (const auto& [status, word] : words) {
    if (const std::size_t count = run.count(status); count > 0)
      counts.push_back(std::to_string(count).append(" ").append(word));
  }
  return join(counts, ", ");
}

bool is_finding(const ScenarioRecord& scenario) {
  return scenario.status() == Status::fail || scenario.standing == Standing::regressed;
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

}  // namespace sandlot::report
