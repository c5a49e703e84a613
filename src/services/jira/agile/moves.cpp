#include <fmt/core.h>

#include <algorithm>

#include "services/jira/agile/agile.hpp"
#include "services/jira/agile/records.hpp"
#include "services/jira/fields.hpp"
#include "services/jira/hooks.hpp"
#include "services/jira/issues/issues.hpp"
#include "services/jira/records.hpp"
#include "services/jira/site.hpp"

namespace sandlot::jira {
namespace {

constexpr std::size_t most_issues = 50;
constexpr std::string_view only_open_sprints = "Issue can be assigned only active or future sprints.";

void require_editing(const Viewer& viewer, const Value& issue) {
  require_permission(viewer, issue, "EDIT_ISSUES", 403, "You do not have permission to edit issues in this project.");
}

void require_scheduling(const Viewer& viewer, const Value& issue) {
  require_permission(viewer, issue, "SCHEDULE_ISSUES", 403,
                     "You do not have the Schedule Issues permission for this issue.");
}

/// Each once, in the order that they were sent.
std::vector<Value> issues_to_move(const Viewer& viewer, const Value& sent) {
  if (sent.size() == 0 || sent.size() > most_issues) {
    throw field_problem("issues", "At least one and at most 50 issues must be specified.");
  }
  std::vector<Value> found;
  for (const Value& name : sent.items()) {
    const Value issue = find_issue(viewer.world, name);
    if (!can_see(viewer, issue)) {
      throw problem(400,
                    fmt::format("Issue {} does not exist or you do not have permission to see it.", text_of(name)));
    }
    if (std::ranges::find(found, issue) == found.end()) found.push_back(issue);
  }
  return found;
}

/// Gives the issues their new ranks if the call names an issue to put them before or after, and stores them.
Reply rank_and_store(const Editor& editor, std::vector<Value> moved, const Value& before, const Value& after,
                     const Value& field) {
  if (!before.is_null() && !after.is_null())
    throw problem(400, "Specify an issue to rank either before or after, but not both.");
  if (!field.is_null() && "customfield_" + text_of(field) != rank_field) {
    throw field_problem("rankCustomFieldId", fmt::format("Custom field {} is not a rank field.", text_of(field)));
  }
  if (!before.is_null() || !after.is_null()) {
    const Value anchor = issues_to_move(editor, Value::list({before.is_null() ? after : before})).front();
    const auto ranks = ranks_beside(editor.tx, anchor, !before.is_null(), moved.size());
    for (std::size_t place = 0; place < moved.size(); ++place) {
      if (moved[place]["id"] == anchor["id"]) throw problem(400, "An issue cannot be ranked before or after itself.");
      require_scheduling(editor, moved[place]);
      moved[place] = moved[place].with("rank", ranks[place]);
    }
  }
  for (const Value& issue : moved) change_issue(editor, issue);
  return rest::no_content();
}

/// `sprint` is null for the backlog.
Reply move_to(Context& context, const Value& sprint) {
  const Value& args = context.args;
  const Editor editor = editor_of(context);
  std::vector<Value> moved = issues_to_move(editor, args["issues"]);
  for (Value& issue : moved) {
    require_editing(editor, issue);
    require_scheduling(editor, issue);
    issue = issue.with("sprint_ids", sprints_after_edit(editor, issue, sprint["id"]));
  }
  return rank_and_store(editor, std::move(moved), args["rankBeforeIssue"], args["rankAfterIssue"],
                        args["rankCustomFieldId"]);
}

Reply move_to_sprint(Context& context) {
  const Value sprint = visible_sprint(viewer_of(context), context.args["sprintId"]);
  if (sprint["state"] == "closed") throw problem(400, only_open_sprints);
  return move_to(context, sprint);
}

Reply move_to_backlog(Context& context) { return move_to(context, {}); }

Reply move_to_backlog_of_board(Context& context) {
  if (visible_board(viewer_of(context), context.args["boardId"])["type"] != "scrum") {
    throw problem(400, "Tried to move to backlog on board without backlog");
  }
  return move_to(context, {});
}

Reply rank(Context& context, const Value& names, const Value& before, const Value& after) {
  if (before.is_null() && after.is_null()) throw problem(400, "Specify an issue to rank before or after.");
  const Editor editor = editor_of(context);
  return rank_and_store(editor, issues_to_move(editor, names), before, after, context.args["rankCustomFieldId"]);
}

Reply rank_issues(Context& context) {
  return rank(context, context.args["issues"], context.args["rankBeforeIssue"], context.args["rankAfterIssue"]);
}

Reply rank_epic(Context& context) {
  const auto epic = [&](std::string_view name) {
    return context.args[name].is_null() ? Value() : visible_epic(viewer_of(context), context.args[name])["id"];
  };
  const Value moved = epic("epicIdOrKey");
  const Value before = epic("rankBeforeEpic");
  return rank(context, Value::list({moved}), before, epic("rankAfterEpic"));
}

Reply move_to_epic(Context& context) {
  const Editor editor = editor_of(context);
  const Value epic =
      context.args["epicIdOrKey"].is_null() ? Value() : visible_epic(editor, context.args["epicIdOrKey"]);
  if (!epic.is_null()) require_editing(editor, epic);
  for (const Value& issue : issues_to_move(editor, context.args["issues"])) {
    require_editing(editor, issue);
    if (level_of(editor.world, issue) != 0) {
      throw problem(
          400, fmt::format("Issue {} is an epic or a sub-task, and cannot belong to an epic.", issue["key"].text()));
    }
    change_issue(editor, issue.with("parent_id", epic["id"]));
  }
  return rest::no_content();
}

}  // namespace

Value sprints_after_edit(const Editor& editor, const Value& issue, const Value& sent) {
  const Value current = open_sprint_among(editor.world, issue["sprint_ids"])["id"];
  if (sent == current) return issue["sprint_ids"];
  require_scheduling(editor, issue);
  if (sent.is_null()) return sprint_ids_after_move(editor.world, issue, {});
  if (!sent.is_integer()) throw field_problem(sprint_field, "Number value expected as the Sprint id.");
  const Value sprint = find_by_id(editor.world, sprints(), sent);
  if (!sees_sprint(editor, sprint)) {
    throw field_problem(
        sprint_field,
        fmt::format("Sprint with id {} does not exist or you do not have permission to view it.", sent.integer()));
  }
  if (sprint["state"] == "closed") throw field_problem(sprint_field, only_open_sprints);
  if (level_of(editor.world, issue) < 0) {
    throw field_problem(
        sprint_field,
        "Subtasks cannot be associated to a sprint. They are associated to the same sprint as their parent.");
  }
  return sprint_ids_after_move(editor.world, issue, sprint);
}

Endpoints move_endpoints() {
  using namespace rest::input;
  const rest::Input moved = list("issues").required().about("Keys or ids, at most 50.");
  const std::vector ranked{moved, anything("rankBeforeIssue"), anything("rankAfterIssue"),
                           anything("rankCustomFieldId")};
  return {
      {.name = "moveIssuesToSprintAndRank",
       .route = "POST /rest/agile/1.0/sprint/{sprintId}/issue",
       .summary = "Moves issues to an active or future sprint.",
       .body = ranked,
       .handle = move_to_sprint},
      {.name = "moveIssuesToBacklog",
       .route = "POST /rest/agile/1.0/backlog/issue",
       .summary = "Takes issues out of their sprints.",
       .body = {moved},
       .handle = move_to_backlog},
      {.name = "moveIssuesToBacklogForBoard",
       .route = "POST /rest/agile/1.0/backlog/{boardId}/issue",
       .summary = "Moves issues to a place in a board's backlog.",
       .body = ranked,
       .handle = move_to_backlog_of_board},
      {.name = "rankIssues",
       .route = "PUT /rest/agile/1.0/issue/rank",
       .summary = "Puts issues before or after another.",
       .body = ranked,
       .handle = rank_issues},
      {.name = "moveIssuesToEpic",
       .route = "POST /rest/agile/1.0/epic/{epicIdOrKey}/issue",
       .summary = "Moves issues to an epic.",
       .body = {moved},
       .handle = move_to_epic},
      {.name = "removeIssuesFromEpic",
       .route = "POST /rest/agile/1.0/epic/none/issue",
       .summary = "Takes issues out of their epics.",
       .body = {moved},
       .handle = move_to_epic},
      {.name = "rankEpics",
       .route = "PUT /rest/agile/1.0/epic/{epicIdOrKey}/rank",
       .summary = "Puts an epic before or after another.",
       .body = {anything("rankBeforeEpic"), anything("rankAfterEpic"), anything("rankCustomFieldId")},
       .handle = rank_epic},
  };
}

}  // namespace sandlot::jira
