#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <chrono>

#include "services/common/objects.hpp"
#include "services/jira/agile/agile.hpp"
#include "services/jira/agile/records.hpp"
#include "services/jira/issues/issues.hpp"
#include "services/jira/jql/syntax.hpp"
#include "services/jira/projects/projects.hpp"
#include "services/jira/records.hpp"
#include "services/jira/search/filters.hpp"
#include "services/jira/users.hpp"

namespace sandlot::jira {
namespace {

constexpr Duration usual_length = std::chrono::weeks(2);

void seed_issue(Transaction& tx, const Node& key, const Value& sprint) {
  const Value issue = find_issue(tx.world(), key.text());
  if (issue.is_null()) key.fail(fmt::format("unknown issue \"{}\"", key.text()));
  if (level_of(tx.world(), issue) < 0) key.fail("a sub-task is in the sprint of its parent", "name the parent instead");
  const Value open = open_sprint_among(tx.world(), issue["sprint_ids"]);
  if (issue["sprint_ids"].contains(sprint["id"]) || (!open.is_null() && sprint["state"] != "closed")) {
    key.fail(fmt::format("{} is already in \"{}\"", key.text(), (open.is_null() ? sprint : open)["name"].text()));
  }
  refresh_issue(tx, issue.with("sprint_ids", issue["sprint_ids"].appended(sprint["id"])));
}

void seed_sprint(Transaction& tx, const Node& entry, const Value& board) {
  static const auto states = std::to_array<std::string>({"future", "active", "closed"});
  entry.allow_keys({"state", "goal", "started", "length", "issues"});
  const std::string& state = states.at(entry["state"] ? entry["state"].choice("state", states) : 0);
  const Duration length = entry["length"] ? entry["length"].duration() : usual_length;
  if (length == Duration()) entry["length"].fail("a sprint needs a length above 0");
  if (state == "future" && entry["started"])
    entry["started"].fail("a future sprint has not started", "add state: active");
  Value sprint = new_sprint(tx, board).with(compact({{"name", entry.key().text()},
                                                     {"state", state},
                                                     {"goal", entry["goal"] ? Value(entry["goal"].text()) : Value()}}));
  if (state != "future") {
    const Time start = tx.now() - (entry["started"]    ? entry["started"].duration()
                                   : state == "closed" ? length
                                                       : Duration());
    sprint = sprint.with(
        compact({{"createdDate", format_time(start)},
                 {"startDate", format_time(start)},
                 {"endDate", format_time(start + length)},
                 {"completeDate", only_if(state == "closed", format_time(std::min(start + length, tx.now())))}}));
  }
  sprint = store_sprint(tx, sprint);
  for (const Node& key : entry["issues"].one_or_more()) seed_issue(tx, key, sprint);
}

void seed_board(Transaction& tx, const Node& entry) {
  static const auto types = std::to_array<std::string>({"scrum", "kanban"});
  entry.allow_keys({"project", "type", "jql", "sprints"});
  const Node key = entry.require("project");
  const Value project = find_project(tx.world(), key.text());
  if (project.is_null()) key.fail(fmt::format("unknown project \"{}\"", key.text()));
  const std::string& type = types.at(entry["type"] ? entry["type"].choice("board type", types) : 0);
  if (type == "kanban" && entry["sprints"].value().size() > 0)
    entry["sprints"].key().fail("a kanban board has no sprints");
  const std::string name = entry.key().text();
  const Node whole_project(fmt::format("project = {} ORDER BY Rank ASC", jql::encode(project["key"].text())), name);
  const Value filter = seed_filter(tx, "Filter for " + name, entry["jql"] ? entry["jql"] : whole_project,
                                   find_user(tx.world(), project["lead_id"]), project);
  const Value board = add_board(tx, name, type, filter, project);
  for (const Node& sprint : entry["sprints"].members()) seed_sprint(tx, sprint, board);
}

}  // namespace

void seed_boards(Transaction& tx, const Node& section) {
  for (const Node& entry : section.members()) {
    if (!entry.value().is_null()) seed_board(tx, entry);
  }
}

}  // namespace sandlot::jira
