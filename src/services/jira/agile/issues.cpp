#include "services/jira/issues/issues.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <optional>
#include <utility>

#include "base/text.hpp"
#include "services/common/objects.hpp"
#include "services/common/paging.hpp"
#include "services/jira/agile/agile.hpp"
#include "services/jira/agile/records.hpp"
#include "services/jira/fields.hpp"
#include "services/jira/issues/render.hpp"
#include "services/jira/records.hpp"
#include "services/jira/search/filters.hpp"
#include "services/jira/search/index.hpp"
#include "services/jira/site.hpp"
#include "value/json.hpp"

namespace sandlot::jira {
namespace {

/// The Agile API has wiki markup, like version 2.
Viewer agile_viewer(const Context& context) { return {context.tx.world(), viewer_of(context).user, 2}; }

Value epic_of(const World& world, const Value& issue) {
  const Value parent = find_by_id(world, issues(), issue["parent_id"]);
  return only_if(!parent.is_null() && level_of(world, parent) > 0, parent);
}

Value show_agile_issue(const Viewer& viewer, const IssueView& view, const Value& issue, const Value& asked,
                       bool is_listed) {
  const Value ids = sprint_ids_of(viewer.world, issue);
  const Value open = open_sprint_among(viewer.world, ids);
  const Value closed = without_item(ids, open["id"]);
  const Value epic = epic_of(viewer.world, issue);
  const Value extras =
      Value::object({{"sprint", open.is_null() ? open : show_sprint(open)},
                     {"closedSprints",
                      show_all(closed.items(),
                               [&](const Value& id) { return show_sprint(find_by_id(viewer.world, sprints(), id)); })},
                     {"epic", can_see(viewer, epic) ? show_epic(epic) : Value()},
                     {"flagged", false}});
  const auto words = words_of(asked);
  const auto has = [&](const std::string& word) { return std::ranges::find(words, word) != words.end(); };
  const bool has_all = has("*all") || has("*navigable") ||
                       std::ranges::all_of(words, [](const std::string& word) { return word.starts_with('-'); });
  Value shown = view.show(issue, is_listed).with("self", agile_url("/issue/" + issue["id"].string()));
  for (const auto& [name, value] : extras.members()) {
    if ((has_all || has(name.string())) && !has("-" + name.string()))
      shown = shown.with("fields", shown["fields"].with(name.text(), value));
  }
  return shown;
}

Value page_of(const Context& context, const std::vector<Value>& found, const Show& show) {
  const Value& args = context.args;
  if (context.notes["listing"] != "tokens") return Slice(args, 50, 1000).page("issues", found, show);
  const std::string_view token = args["nextPageToken"].text();
  const auto start = token.empty() ? 0 : parse_decimal(decode_cursor("agile", token).value_or(""));
  if (!start) throw problem(400, "The provided next page token is invalid or expired.");
  Slice slice(args.with("startAt", *start), 50, 5000);
  slice.size = std::max<std::int64_t>(slice.size, 1);
  const std::int64_t next = slice.start + slice.size;
  return compact({{"issues", slice.of(found, show)},
                  {"nextPageToken", only_if(next < std::ssize(found), encode_cursor("agile", std::to_string(next)))},
                  {"isLast", next >= std::ssize(found)}});
}

/// `held` is all that the path's sprint or epic has, if it names one.
Reply list_where(Context& context, const std::function<bool(const Value&)>& wanted,
                 std::optional<std::vector<Value>> held = {}) {
  const Value& args = context.args;
  const Viewer viewer = agile_viewer(context);
  jql::Query query = parse_jql(args["jql"].text());
  if (query.order.empty()) query.order.push_back({.field = rank_field});
  const Search search(viewer, query, {.allows_unknown = args["validateQuery"] == false});
  if (!args["boardId"].is_null()) {
    const Value board = visible_board(viewer, args["boardId"]);
    const Search filter = search_of_board(viewer, board);
    held = held ? filter.among(*held) : filter.page().issues;
    if (board["type"] == "scrum")
      std::erase_if(*held, [&](const Value& issue) { return level_of(viewer.world, issue) > 0; });
  }
  std::vector<Value> found = held ? search.among(*held) : search.page().issues;
  if (wanted) std::erase_if(found, std::not_fn(wanted));
  if (context.notes["listing"] == "count") return Value::object({{"count", found.size()}});
  const IssueView view(viewer, args["fields"], args["expand"]);
  const Value page = page_of(
      context, found, [&](const Value& issue) { return show_agile_issue(viewer, view, issue, args["fields"], true); });
  return Value::object({{"expand", "schema,names"}})
      .with(page)
      .with(compact({{"names", expands(args["expand"], "names") ? view.names() : Value()},
                     {"schema", expands(args["expand"], "schema") ? view.schema() : Value()}}));
}

Reply list_all(Context& context) { return list_where(context, {}); }

Reply list_of_sprint_or_epic(Context& context) {
  const Value& args = context.args;
  const Viewer viewer = agile_viewer(context);
  if (!args["sprintId"].is_null())
    return list_where(context, {}, issues_in_sprint(viewer.world, visible_sprint(viewer, args["sprintId"])));
  const Value epic = visible_epic(viewer, args[args["epicId"].is_null() ? "epicIdOrKey" : "epicId"]);
  return list_where(context, {}, children_of(viewer.world, epic));
}

Reply list_without_epic(Context& context) {
  return list_where(context, [&](const Value& issue) {
    return issue["parent_id"].is_null() && level_of(context.tx.world(), issue) == 0;
  });
}

Reply list_backlog(Context& context) {
  const World& world = context.tx.world();
  if (visible_board(viewer_of(context), context.args["boardId"])["type"] != "scrum") {
    throw problem(400, "Backlogs are not supported on this board");
  }
  return list_where(context, [&](const Value& issue) {
    return issue["status_category"] != "done" && open_sprint_among(world, sprint_ids_of(world, issue)).is_null();
  });
}

Reply get(Context& context) {
  const Value& args = context.args;
  const Viewer viewer = agile_viewer(context);
  return show_agile_issue(viewer, IssueView(viewer, args["fields"], args["expand"]),
                          visible_issue(viewer, args["issueIdOrKey"]), args["fields"], false);
}

Reply get_epic(Context& context) { return show_epic(visible_epic(viewer_of(context), context.args["epicIdOrKey"])); }

/// The issue that the path names, once it is known to be on the board.
Value estimated_issue(const Viewer& viewer, const Value& args) {
  Value issue = visible_issue(viewer, args["issueIdOrKey"]);
  const Value board = visible_board(viewer, args["boardId"]);
  if (board["type"] != "scrum") throw problem(400, "The board has no estimation field.");
  if (!search_of_board(viewer, board).finds(issue)) throw problem(404, "The issue does not belong to the board.");
  return issue;
}

Reply get_estimate(Context& context) {
  const Value points = estimated_issue(viewer_of(context), context.args)["custom_fields"][story_points_name];
  return compact({{"fieldId", story_points_field}, {"value", points}});
}

Reply estimate(Context& context) {
  const Editor editor = editor_of(context);
  const Value issue = estimated_issue(editor, context.args);
  require_permission(editor, issue, "EDIT_ISSUES", 403, "You do not have permission to edit issues in this project.");
  const Value& sent = context.args["value"];
  const Value points = sent.text().empty() ? only_if(sent != "", sent) : parse_json(sent.text()).value_or(sent);
  if (!points.is_null() && !points.is_number()) throw field_problem("value", "The estimate must be a number.");
  change_issue(editor, issue.with("custom_fields", issue["custom_fields"].with(story_points_name, points)));
  return get_estimate(context);
}

}  // namespace

Search search_of_board(const Viewer& viewer, const Value& board) {
  jql::Query query = parse_jql(find_by_id(viewer.world, filters(), board["filter_id"])["jql"].text());
  query.order = {{.field = rank_field}};
  return {viewer, query, {.allows_unknown = true}};
}

std::vector<Value> issues_in_sprint(const World& world, const Value& sprint) {
  // An issue has the name of its open sprint, which other sprints may have too.
  std::vector<Value> found = sprint["state"] == "closed"
                                 ? all_of(world, issues())
                                 : records_under(world.index(issues(), "open_sprint"), sprint["name"].string() + "\n");
  std::erase_if(found, [&](const Value& issue) { return !sprint_ids_of(world, issue).contains(sprint["id"]); });
  return found;
}

Value visible_epic(const Viewer& viewer, const Value& id_or_key) {
  Value epic = find_issue(viewer.world, id_or_key);
  if (!can_see(viewer, epic) || level_of(viewer.world, epic) < 1) {
    throw problem(404,
                  "The requested epic cannot be viewed because it either does not exist or you do not have permission "
                  "to view it.");
  }
  return epic;
}

Value show_epic(const Value& epic) {
  return Value::object(
      {{"id", id_number(epic["id"])},
       {"key", epic["key"]},
       {"self", agile_url("/epic/" + epic["id"].string())},
       {"name", epic["summary"]},
       {"summary", epic["summary"]},
       {"color", Value::object({{"key", fmt::format("color_{}", (id_number(epic["id"]).integer() % 9) + 1)}})},
       {"done", epic["status_category"] == "done"}});
}

Endpoints agile_issue_endpoints() {
  using namespace rest::input;
  // The last two are for /rest/software/1.0. These listings never lag, so all is reconciled.
  const std::vector paged{integer("startAt"), integer("maxResults"), text("jql"),           flag("validateQuery"),
                          texts("fields"),    text("expand"),        text("nextPageToken"), texts("reconcileIssues")};
  const rest::Input board = integer("boardId").required();
  return {
      {.name = "getIssuesForBoard",
       .route = "GET /rest/agile/1.0/board/{boardId}/issue",
       .summary = "Lists a board's issues, by rank.",
       .query = paged,
       .handle = list_all},
      {.name = "getIssuesForBacklog",
       .route = "GET /rest/agile/1.0/board/{boardId}/backlog",
       .summary = "Lists a board's unfinished issues that are in no open sprint.",
       .query = paged,
       .handle = list_backlog},
      {.name = "getBoardIssuesForSprint",
       .route = "GET /rest/agile/1.0/board/{boardId}/sprint/{sprintId}/issue",
       .summary = "Lists a board's issues in a sprint.",
       .query = paged,
       .handle = list_of_sprint_or_epic},
      {.name = "getBoardIssuesForEpic",
       .route = "GET /rest/agile/1.0/board/{boardId}/epic/{epicId}/issue",
       .summary = "Lists a board's issues in an epic.",
       .query = paged,
       .handle = list_of_sprint_or_epic},
      {.name = "getIssuesWithoutEpicForBoard",
       .route = "GET /rest/agile/1.0/board/{boardId}/epic/none/issue",
       .summary = "Lists a board's issues that are in no epic.",
       .query = paged,
       .handle = list_without_epic},
      {.name = "getIssuesForSprint",
       .route = "GET /rest/agile/1.0/sprint/{sprintId}/issue",
       .summary = "Lists a sprint's issues, by rank.",
       .query = paged,
       .handle = list_of_sprint_or_epic},
      {.name = "getIssuesForEpic",
       .route = "GET /rest/agile/1.0/epic/{epicIdOrKey}/issue",
       .summary = "Lists an epic's issues, by rank.",
       .query = paged,
       .handle = list_of_sprint_or_epic},
      {.name = "getIssuesWithoutEpic",
       .route = "GET /rest/agile/1.0/epic/none/issue",
       .summary = "Lists the issues that are in no epic.",
       .query = paged,
       .handle = list_without_epic},
      {.name = "getEpic",
       .route = "GET /rest/agile/1.0/epic/{epicIdOrKey}",
       .summary = "Gets an epic.",
       .handle = get_epic},
      {.name = "getAgileIssue",
       .route = "GET /rest/agile/1.0/issue/{issueIdOrKey}",
       .summary = "Gets an issue with its sprints and epic.",
       .query = {texts("fields"), text("expand"), flag("updateHistory").unsupported()},
       .handle = get},
      {.name = "getIssueEstimationForBoard",
       .route = "GET /rest/agile/1.0/issue/{issueIdOrKey}/estimation",
       .summary = "Gets an issue's story points.",
       .query = {board},
       .handle = get_estimate},
      {.name = "estimateIssueForBoard",
       .route = "PUT /rest/agile/1.0/issue/{issueIdOrKey}/estimation",
       .summary = "Sets an issue's story points.",
       .query = {board},
       .body = {anything("value")},
       .handle = estimate},
  };
}

}  // namespace sandlot::jira
