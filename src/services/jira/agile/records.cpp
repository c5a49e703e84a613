#include "services/jira/agile/records.hpp"

#include <fmt/core.h>

#include "base/text.hpp"
#include "services/common/objects.hpp"
#include "services/jira/audiences.hpp"
#include "services/jira/hooks.hpp"
#include "services/jira/issues/issues.hpp"
#include "services/jira/permissions.hpp"
#include "services/jira/projects/projects.hpp"
#include "services/jira/records.hpp"
#include "services/jira/search/filters.hpp"
#include "services/jira/site.hpp"
#include "value/strings.hpp"
#include "world/view.hpp"

namespace sandlot::jira {
namespace {

using expr::Shape;

/// "2026-01-05T09:00:00.000Z".
Value show_instant(const Value& stored) {
  return stored.is_null() ? stored : Value(replace_all(show_time(stored).text(), "+0000", "Z"));
}

Value show_dates(const Value& sprint) {
  return compact({{"startDate", show_instant(sprint["startDate"])},
                  {"endDate", show_instant(sprint["endDate"])},
                  {"completeDate", show_instant(sprint["completeDate"])}});
}

std::vector<expr::Field> common_fields() {
  return declare({{Shape::integer(), "id"},
                  {Shape::string(), "name project_id all_text"},
                  {Shape::string("Jira project key"), "project"},
                  {Shape::list(Shape::string(vocabulary::email)), "visible_to"}});
}

}  // namespace

const Collection& boards() {
  static const Collection collection{.name = "jira.boards",
                                     .fields = declare({{Shape::string(), "type filter_id"}}, common_fields()),
                                     .headline = {"name"}};
  return collection;
}

const Collection& sprints() {
  static const Collection collection{
      .name = "jira.sprints",
      .fields = declare({{Shape::string(), "goal board"},
                         {Shape::string("Jira sprint state"), "state"},
                         {Shape::integer(), "originBoardId position"},
                         {Shape::timestamp(), "createdDate startDate endDate completeDate"}},
                        common_fields()),
      .headline = {"name", "state"}};
  return collection;
}

bool sees_board(const Viewer& viewer, const Value& board) {
  return may_use(viewer.world, find_by_id(viewer.world, filters(), board["filter_id"]), viewer.user) &&
         (board["project_id"].is_null() || can_see(viewer, board));
}

bool sees_sprint(const Viewer& viewer, const Value& sprint) {
  const Value board = find_by_id(viewer.world, boards(), sprint["originBoardId"]);
  return board.is_null() ? can_see(viewer, sprint) : sees_board(viewer, board);
}

std::vector<Value> visible_sprints(const Viewer& viewer) {
  std::vector<Value> found = all_of(viewer.world, sprints());
  std::erase_if(found, [&](const Value& sprint) { return !sees_sprint(viewer, sprint); });
  return found;
}

Value visible_board(const Viewer& viewer, const Value& id) {
  Value board = find_by_id(viewer.world, boards(), id);
  if (!sees_board(viewer, board)) {
    throw problem(404,
                  "The requested board cannot be viewed because it either does not exist or you do not have permission "
                  "to view it.");
  }
  return board;
}

Value visible_sprint(const Viewer& viewer, const Value& id) {
  Value sprint = find_by_id(viewer.world, sprints(), id);
  if (!sees_sprint(viewer, sprint))
    throw problem(404, "Sprint does not exist or you do not have permission to view it.");
  return sprint;
}

Value add_board(Transaction& tx, const Value& name, const Value& type, const Value& filter, const Value& project) {
  const Value board = Value::object({{"id", tx.next(boards().name)},
                                     {"name", name},
                                     {"type", type},
                                     {"filter_id", filter["id"]},
                                     {"project_id", project["id"]},
                                     {"project", project["key"]},
                                     {"all_text", name}});
  return put_record(tx, boards(), board.with("visible_to", audience_of_board(tx.world(), board)));
}

Value new_sprint(Transaction& tx, const Value& board) {
  const std::int64_t id = tx.next(sprints().name);
  return Value::object({{"id", id},
                        {"state", "future"},
                        {"createdDate", format_time(tx.now())},
                        {"originBoardId", board["id"]},
                        {"position", id},
                        {"board", board["name"]},
                        {"project_id", board["project_id"]},
                        {"project", board["project"]},
                        {"visible_to", board["visible_to"]}});
}

Value store_sprint(Transaction& tx, const Value& sprint) {
  return put_record(tx, sprints(), sprint.with("all_text", strings_in(Value::list({sprint["name"], sprint["goal"]}))));
}

Value sprint_ids_of(const World& world, const Value& issue) {
  const bool is_subtask = !issue["parent_id"].is_null() && level_of(world, issue) < 0;
  return (is_subtask ? find_by_id(world, issues(), issue["parent_id"]) : issue)["sprint_ids"];
}

Value open_sprint_among(const World& world, const Value& sprint_ids) {
  for (const Value& id : sprint_ids.items()) {
    Value sprint = find_by_id(world, sprints(), id);
    if (sprint["state"] != "closed") return sprint;
  }
  return {};
}

Value sprint_ids_after_move(const World& world, const Value& issue, const Value& sprint) {
  const Value closed = without_item(issue["sprint_ids"], open_sprint_among(world, issue["sprint_ids"])["id"]);
  return sprint.is_null() ? closed : closed.appended(sprint["id"]);
}

std::string agile_url(std::string_view path) { return site_url(fmt::format("/rest/agile/1.0{}", path)); }

Value show_sprint(const Value& sprint) {
  return Value::object({{"id", sprint["id"]},
                        {"self", agile_url("/sprint/" + text_of(sprint["id"]))},
                        {"state", sprint["state"]},
                        {"name", sprint["name"]}})
      .with(show_dates(sprint))
      .with(compact({{"createdDate", show_instant(sprint["createdDate"])},
                     {"originBoardId", sprint["originBoardId"]},
                     {"goal", sprint["goal"]}}));
}

Value show_sprint_of_issue(const World& world, const Value& sprint_id) {
  const Value sprint = find_by_id(world, sprints(), sprint_id);
  return Value::object({{"id", sprint_id},
                        {"name", sprint["name"]},
                        {"state", sprint["state"]},
                        {"boardId", sprint["originBoardId"]},
                        {"goal", sprint["goal"].text()}})
      .with(show_dates(sprint));
}

}  // namespace sandlot::jira
