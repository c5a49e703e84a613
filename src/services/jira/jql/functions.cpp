#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <cstdint>

#include "base/text.hpp"
#include "services/jira/agile/records.hpp"
#include "services/jira/issues/issues.hpp"
#include "services/jira/issues/parts.hpp"
#include "services/jira/jql/subjects.hpp"
#include "services/jira/permissions.hpp"
#include "services/jira/projects/projects.hpp"
#include "services/jira/records.hpp"
#include "services/jira/site.hpp"
#include "services/jira/users.hpp"

namespace sandlot::jira::jql {
namespace {

using Arguments = std::vector<Operand>;
using Answer = Result<Values, std::string>;

/// Jira's other functions, in lower case.
constexpr std::string_view lacking =
    "issuehistory lastlogin currentlogin cascadeoption choiceoption projectswhereuserhaspermission "
    "projectswhereuserhasrole issueswithremotelinksbyglobalid parentepic portfoliochildissuesof inactiveusers "
    "approved approver pending pendingby myapproval mypending breached completed everbreached paused remaining running "
    "withincalendarhours organizationmembers";

/// `member` of the records that `wanted` accepts.
Values select(std::span<const Value> records, std::string_view member, const auto& wanted) {
  Values values;
  for (const Value& record : records) {
    if (wanted(record)) values.push_back(record[member]);
  }
  return values;
}

Answer current_user(const Scope& scope, std::string_view, const Arguments&) {
  return Values{scope.viewer.user["accountId"]};
}

Answer members_of(const Scope& scope, std::string_view, const Arguments& arguments) {
  const World& world = scope.viewer.world;
  const std::string& word = arguments.front().text;
  Value group = find_group(world, {}, word);
  if (group.is_null()) group = find_group(world, word, {});
  if (group.is_null()) {
    return fmt::format(
        "Function 'membersOf' can not generate a list of usernames for group '{}'; the group does not exist.", word);
  }
  return select(all_of(world, users()), "accountId",
                [&](const Value& user) { return user["groups"].contains(group["name"]); });
}

Answer now(const Scope& scope, std::string_view, const Arguments&) { return Values{unix_micros(scope.calendar.now)}; }

Answer boundary(const Scope& scope, std::string_view name, const Arguments& arguments) {
  const char unit = name.ends_with("Day") ? 'd' : name.ends_with("Week") ? 'w' : name.ends_with("Month") ? 'M' : 'y';
  const auto time =
      scope.calendar.boundary(unit, name.starts_with("end"), arguments.empty() ? "" : arguments.front().text);
  if (!time)
    return fmt::format("Duration for function '{}' should have the format (+/-)n(yMwdm), e.g -1M for 1 month earlier.",
                       name);
  return Values{unix_micros(*time)};
}

Answer sprints_in_state(const Scope& scope, std::string_view name, const Arguments&) {
  const std::string_view state = name == "openSprints" ? "active" : name == "closedSprints" ? "closed" : "future";
  return select(visible_sprints(scope.viewer), "id", [&](const Value& sprint) { return sprint["state"] == state; });
}

Answer linked_issues(const Scope& scope, std::string_view name, const Arguments& arguments) {
  const Value issue = find_issue(scope.viewer.world, arguments.front().text);
  if (!can_see(scope.viewer, issue)) {
    return fmt::format("Issue '{}' could not be found in function '{}'.", arguments.front().text, name);
  }
  const auto words = std::span(arguments).subspan(1);
  for (const Operand& word : words) {
    if (entry_with(link_types(), "inward", word.text).is_null() &&
        entry_with(link_types(), "outward", word.text).is_null()) {
      return fmt::format("Could not find any issue link types with description '{}' in function '{}'.", word.text,
                         name);
    }
  }
  Values ids;
  for (const Value& link : links_of(scope.viewer.world, issue)) {
    const bool is_source = link["inward_id"] == issue["id"];
    const std::string reads = named(link_types(), link["type"])[is_source ? "outward" : "inward"].string();
    if (words.empty() ||
        std::ranges::any_of(words, [&](const Operand& word) { return equals_ignoring_case(word.text, reads); })) {
      ids.push_back(link[is_source ? "outward_id" : "inward_id"]);
    }
  }
  return ids;
}

Answer followed_issues(const Scope& scope, std::string_view name, const Arguments&) {
  return select(all_of(scope.viewer.world, name.starts_with("watched") ? watchers() : votes()), "issue_id",
                [&](const Value& follower) { return follower["account_id"] == scope.viewer.user["accountId"]; });
}

Answer updated_by(const Scope& scope, std::string_view name, const Arguments& arguments) {
  const World& world = scope.viewer.world;
  std::array limits{Time::min(), Time::max()};
  for (std::size_t place = 1; place < arguments.size(); ++place) {
    const auto time = scope.calendar.read(arguments[place].text);
    if (!time) return fmt::format("Date value '{}' for function '{}' is invalid.", arguments[place].text, name);
    limits.at(place - 1) = *time;
  }
  const Value accounts = Value::list(accounts_named(world, arguments.front().text));
  Values ids;
  for (const Collection* collection : {&issues(), &changelog(), &comments()}) {
    const bool is_issue = collection == &issues();
    for (const Value& record : all_of(world, *collection)) {
      const Time time = parse_time(record["created"].text()).value_or(Time());
      if (accounts.contains(record[is_issue ? "creator_id" : "author_id"]) && time >= limits[0] && time <= limits[1] &&
          passes(scope.viewer.user, find_project(world, record["project"]), record["visibility"])) {
        ids.push_back(record[is_issue ? "id" : "issue_id"]);
      }
    }
  }
  return ids;
}

Answer types_of_level(const Scope& scope, std::string_view name, const Arguments&) {
  return select(issue_types(scope.viewer.world).items(), "name",
                [&](const Value& type) { return (type["hierarchyLevel"].integer() < 0) == name.starts_with("sub"); });
}

Answer versions_of(const Scope& scope, std::string_view name, const Arguments& arguments) {
  const World& world = scope.viewer.world;
  Values chosen = arguments.empty() ? visible_projects(scope.viewer) : Values();
  for (const Operand& argument : arguments) {
    chosen.push_back(find_project(world, argument.text));
    if (chosen.back().is_null()) chosen.back() = named(Value::list(all_of(world, projects())), argument.text);
    if (!can_browse(scope.viewer.user, chosen.back())) {
      return fmt::format("Could not resolve the project '{}' provided to function '{}'.", argument.text, name);
    }
  }
  const bool wants_released = name.starts_with("released") || name.starts_with("latest");
  Values ids;
  for (const Value& project : chosen) {
    Values own = select(owned_by(world, versions(), "project", project["id"]), "id",
                        [&](const Value& version) { return version["released"].is_true() == wants_released; });
    if (!name.ends_with('s') && !own.empty()) own = {wants_released ? own.back() : own.front()};
    ids.insert(ids.end(), own.begin(), own.end());
  }
  return ids;
}

Answer led_by_user(const Scope& scope, std::string_view name, const Arguments& arguments) {
  const World& world = scope.viewer.world;
  const Value leads = Value::list(arguments.empty() ? Values{scope.viewer.user["accountId"]}
                                                    : accounts_named(world, arguments.front().text));
  return select(all_of(world, name.starts_with("components") ? components() : projects()), "id",
                [&](const Value& record) { return leads.contains(record["lead_id"]); });
}

constexpr std::size_t many = 100;

constexpr auto functions = std::to_array<Function>({
    {"currentUser", Domain::user, false, 0, 0, current_user},
    {"membersOf", Domain::user, true, 1, 1, members_of},
    {"now", Domain::time, false, 0, 0, now},
    {"startOfDay", Domain::time, false, 0, 1, boundary},
    {"startOfWeek", Domain::time, false, 0, 1, boundary},
    {"startOfMonth", Domain::time, false, 0, 1, boundary},
    {"startOfYear", Domain::time, false, 0, 1, boundary},
    {"endOfDay", Domain::time, false, 0, 1, boundary},
    {"endOfWeek", Domain::time, false, 0, 1, boundary},
    {"endOfMonth", Domain::time, false, 0, 1, boundary},
    {"endOfYear", Domain::time, false, 0, 1, boundary},
    {"openSprints", Domain::sprint, true, 0, 0, sprints_in_state},
    {"closedSprints", Domain::sprint, true, 0, 0, sprints_in_state},
    {"futureSprints", Domain::sprint, true, 0, 0, sprints_in_state},
    {"linkedIssues", Domain::issue, true, 1, many, linked_issues},
    {"linkedWorkItems", Domain::issue, true, 1, many, linked_issues},
    {"watchedIssues", Domain::issue, true, 0, 0, followed_issues},
    {"votedIssues", Domain::issue, true, 0, 0, followed_issues},
    {"updatedBy", Domain::issue, true, 1, 3, updated_by},
    {"standardIssueTypes", Domain::issue_type, true, 0, 0, types_of_level},
    {"standardWorkTypes", Domain::issue_type, true, 0, 0, types_of_level},
    {"subTaskIssueTypes", Domain::issue_type, true, 0, 0, types_of_level},
    {"subTaskWorkTypes", Domain::issue_type, true, 0, 0, types_of_level},
    {"releasedVersions", Domain::version, true, 0, many, versions_of},
    {"unreleasedVersions", Domain::version, true, 0, many, versions_of},
    {"latestReleasedVersion", Domain::version, false, 0, many, versions_of},
    {"earliestUnreleasedVersion", Domain::version, false, 0, many, versions_of},
    {"componentsLeadByUser", Domain::component, true, 0, 1, led_by_user},
    {"projectsLeadByUser", Domain::project, true, 0, 1, led_by_user},
});

}  // namespace

const Function* find_function(std::string_view name) {
  const auto* found =
      std::ranges::find_if(functions, [&](const Function& each) { return equals_ignoring_case(each.name, name); });
  if (found != functions.end()) return found;
  if (is_listed(to_lower(name), lacking)) {
    throw Refusal(Reason::unsupported, fmt::format("Sandlot's JQL has no function {}()", name));
  }
  return nullptr;
}

}  // namespace sandlot::jira::jql
