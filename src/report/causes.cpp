#include "report/causes.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <map>
#include <utility>
#include <vector>

#include "base/text.hpp"

namespace sandlot::report {

std::string causes_text(const RunRecord& run) {
  struct Group {
    std::string heading;
    std::vector<std::string> rows;
  };
  std::map<std::pair<Status, std::string>, Group> by_cause;
  for (const ScenarioRecord& scenario : run.scenarios) {
    for (const TrialRecord& trial : scenario.trials) {
      for (const CheckRecord& check : trial.checks) {
        if (check.cause.empty() || check.status == Status::pass) continue;
        Group& group = by_cause[{check.status, check.cause}];
        group.heading = check.cause + (check.status == Status::known_issue ? ", known" : "");
        group.rows.push_back(fmt::format("{}, {}: {}", scenario.name, check.kind,
                                         check.detail.empty() ? "" : abbreviate(check.detail.front(), 160)));
      }
    }
  }
  std::vector<std::pair<std::pair<Status, std::string>, Group>> groups(by_cause.begin(), by_cause.end());
  std::ranges::stable_sort(groups, std::greater(), [](const auto& each) {
    return std::pair(each.first.first != Status::known_issue, each.second.rows.size());
  });
  std::string text;
  for (const auto& [key, group] : groups) {
    text += fmt::format("{} ({})\n", printable(group.heading), group.rows.size());
    for (const std::string& row : group.rows) text += fmt::format("  {}\n", printable(row));
  }
  return text;
}

}  // namespace sandlot::report
