#include <fmt/core.h>

#include <algorithm>
#include <set>
#include <utility>

#include "base/text.hpp"
#include "base/utf8.hpp"
#include "services/common/objects.hpp"
#include "services/jira/agile/agile.hpp"
#include "services/jira/agile/records.hpp"
#include "services/jira/hooks.hpp"
#include "services/jira/issues/issues.hpp"
#include "services/jira/permissions.hpp"
#include "services/jira/projects/projects.hpp"
#include "services/jira/records.hpp"
#include "services/jira/search/index.hpp"
#include "services/jira/site.hpp"

namespace sandlot::jira {
namespace {

constexpr std::size_t longest_name = 30;
constexpr std::size_t longest_goal = 10'000;

Value scrum_board(const Viewer& viewer, const Value& id) {
  Value board = visible_board(viewer, id);
  if (board["type"] != "scrum") throw problem(400, "The board does not support sprints");
  return board;
}

/// In the board's own project, and in that of each of its issues.
void require_managing(const Viewer& viewer, const Value& sprint) {
  constexpr std::string_view permission = "MANAGE_SPRINTS_PERMISSION";
  const auto require_in = [&](const Value& project_id) {
    require_permission(viewer, Value::object({{"project_id", project_id}}), permission, 403,
                       "You do not have permission to manage sprints for this board.");
  };
  if (!sprint["project_id"].is_null()) require_in(sprint["project_id"]);
  const Value board = find_by_id(viewer.world, boards(), sprint["originBoardId"]);
  if (board.is_null()) return;
  const Search filter = search_of_board(viewer, board);
  for (const Value& project : visible_projects(viewer)) {
    if (!may(viewer.user, project, permission) && filter.finds_any_in(project["id"])) require_in(project["id"]);
  }
}

Value managed_sprint(const Viewer& viewer, const Value& id) {
  Value sprint = visible_sprint(viewer, id);
  require_managing(viewer, sprint);
  return sprint;
}

/// Without the sub-tasks, which follow their parents.
std::vector<Value> issues_in(const World& world, const Value& sprint) {
  std::vector<Value> found = issues_in_sprint(world, sprint);
  std::erase_if(found, [&](const Value& issue) { return !issue["sprint_ids"].contains(sprint["id"]); });
  return found;
}

std::set<std::int64_t> sprints_with_issues_of(const Viewer& viewer, const Value& board) {
  std::set<std::int64_t> ids;
  for (const Value& issue : search_of_board(viewer, board).page().issues) {
    for (const Value& id : issue["sprint_ids"].items()) ids.insert(id.integer());
  }
  return ids;
}

Value read_date(std::string_view name, const Value& sent) {
  if (sent.is_null()) return {};
  const auto time = is_date(sent.text()) ? parse_time(sent.text()) : read_time(sent.text());
  if (!time)
    throw field_problem(name,
                        "Invalid date format. Please enter the date in the format \"yyyy-MM-dd'T'HH:mm:ss.SSSZZ\".");
  return format_time(*time);
}

/// Without `is_whole`, what is not sent stays as it is. A closed sprint takes only a name and a goal.
Value with_details(Value sprint, const Value& sent, bool is_whole) {
  const auto is_set = [&](std::string_view name) { return is_whole || !sent[name].is_null(); };
  if (is_set("name")) sprint = sprint.with("name", trim(sent["name"].text()));
  if (is_set("goal")) sprint = sprint.with("goal", sent["goal"]);
  for (const std::string_view name : {"startDate", "endDate"}) {
    if (is_set(name) && sprint["state"] != "closed") sprint = sprint.with(name, read_date(name, sent[name]));
  }
  if (sprint["name"].text().empty()) throw field_problem("name", "Sprint name is required");
  if (utf8::length(sprint["name"].text()) > longest_name)
    throw field_problem("name", "Sprint name must be shorter than 30 characters.");
  if (utf8::length(sprint["goal"].text()) > longest_goal)
    throw field_problem("goal", "Sprint goal must be shorter than 10000 characters.");
  const auto start = parse_time(sprint["startDate"].text());
  const auto end = parse_time(sprint["endDate"].text());
  if (start && end && *end <= *start)
    throw field_problem("startDate", "The start date of a sprint must be before its end date.");
  return sprint;
}

Value in_state(const Value& sprint, std::string_view state, Time now) {
  const std::string_view current = sprint["state"].text();
  if (!is_listed(state, "future active closed"))
    throw field_problem("state", "Sprint state must be one of future, active or closed.");
  if (state != current && state != (current == "future" ? "active" : "closed")) {
    throw problem(400, fmt::format("A sprint's state cannot be changed from {} to {}.", current, state));
  }
  for (const std::string_view name : {"startDate", "endDate"}) {
    if (state == "active" && sprint[name].is_null())
      throw field_problem(name, "An active sprint must have a start date and an end date.");
  }
  const Value changed = sprint.with("state", state);
  return state == "closed" && current != "closed" ? changed.with("completeDate", format_time(now)) : changed;
}

Reply create(Context& context) {
  const Editor editor = editor_of(context);
  const Value draft = new_sprint(editor.tx, scrum_board(editor, context.args["originBoardId"]));
  require_managing(editor, draft);
  const Value sprint = store_sprint(editor.tx, with_details(draft, context.args, true));
  on_write(editor, sprints(), {}, sprint);
  return rest::reply(201, show_sprint(sprint));
}

template <bool is_whole>
Reply update(Context& context) {
  const Value& args = context.args;
  const Editor editor = editor_of(context);
  const Value before = managed_sprint(editor, args["sprintId"]);
  const Value detailed = with_details(before, args, is_whole);
  if (is_whole && args["state"].is_null()) throw field_problem("state", "Sprint state is required");
  const std::string state = to_lower((args["state"].is_null() ? before : args)["state"].text());
  const Value after = store_sprint(editor.tx, in_state(detailed, state, editor.now));
  if (after["state"] != before["state"] || after["name"] != before["name"]) {
    for (const Value& issue : issues_in(editor.world, before)) {
      // Closing a sprint is one more way to send unfinished work to the backlog.
      if (after["state"] == "closed" && issue["status_category"] != "done") {
        change_issue(editor, issue, {.authorship = Authorship::echoed});
      } else {
        refresh_issue(editor.tx, issue);
      }
    }
  }
  if (after != before) on_write(editor, sprints(), before, after);
  return show_sprint(after);
}

Reply remove(Context& context) {
  const Editor editor = editor_of(context);
  const Value sprint = managed_sprint(editor, context.args["sprintId"]);
  for (const Value& issue : issues_in(editor.world, sprint)) {
    change_issue(editor, issue.with("sprint_ids", without_item(issue["sprint_ids"], sprint["id"])),
                 {.authorship = Authorship::echoed});
  }
  editor.tx.erase(sprints(), id_key(sprint["id"]));
  on_write(editor, sprints(), sprint, {});
  return rest::no_content();
}

Reply swap_places(Context& context) {
  const Viewer viewer = viewer_of(context);
  const Value one = managed_sprint(viewer, context.args["sprintId"]);
  const Value other = managed_sprint(viewer, context.args["sprintToSwapWith"]);
  store_sprint(context.tx, one.with("position", other["position"]));
  store_sprint(context.tx, other.with("position", one["position"]));
  return rest::no_content();
}

Reply get(Context& context) { return show_sprint(visible_sprint(viewer_of(context), context.args["sprintId"])); }

/// Those that were made on the board or hold any of its issues: the closed ones, the active ones and then the rest.
Reply list(Context& context) {
  const Viewer viewer = viewer_of(context);
  const Value board = scrum_board(viewer, context.args["boardId"]);
  const auto states = words_of(to_lower(join(words_of(context.args["state"]), ",")));
  for (const std::string& state : states) {
    if (!is_listed(state, "future active closed"))
      throw problem(400, fmt::format("Invalid sprint state '{}'. Valid values: future, active, closed.", state));
  }
  const auto holding = sprints_with_issues_of(viewer, board);
  auto found = visible_sprints(viewer);
  std::erase_if(found, [&](const Value& sprint) {
    return (!states.empty() && std::ranges::find(states, sprint["state"].text()) == states.end()) ||
           (sprint["originBoardId"] != board["id"] && !holding.contains(sprint["id"].integer()));
  });
  std::ranges::sort(found, {}, [](const Value& sprint) {
    return std::pair(std::string_view("closed active future").find(sprint["state"].text()),
                     sprint["position"].integer());
  });
  return agile_page(context.args, found, show_sprint);
}

}  // namespace

Endpoints sprint_endpoints() {
  using namespace rest::input;
  // Jira takes no notice of the last five, which a client sends back of a sprint that it read.
  const std::vector changes{text("name"),
                            text("goal"),
                            text("startDate"),
                            text("endDate"),
                            text("state").about("future, then active, then closed."),
                            anything("id"),
                            anything("self"),
                            anything("originBoardId"),
                            anything("createdDate"),
                            anything("completeDate")};
  return {
      {.name = "getAllSprints",
       .route = "GET /rest/agile/1.0/board/{boardId}/sprint",
       .summary = "Lists a board's sprints.",
       .query = {integer("startAt"), integer("maxResults"), text("state")},
       .handle = list},
      {.name = "getSprint",
       .route = "GET /rest/agile/1.0/sprint/{sprintId}",
       .summary = "Gets a sprint.",
       .handle = get},
      {.name = "createSprint",
       .route = "POST /rest/agile/1.0/sprint",
       .summary = "Plans a future sprint.",
       .body = {text("name"), anything("originBoardId").required(), text("goal"), text("startDate"), text("endDate")},
       .handle = create},
      {.name = "partiallyUpdateSprint",
       .route = "POST /rest/agile/1.0/sprint/{sprintId}",
       .summary = "Changes, starts or completes a sprint.",
       .body = changes,
       .handle = update<false>},
      {.name = "updateSprint",
       .route = "PUT /rest/agile/1.0/sprint/{sprintId}",
       .summary = "Replaces a sprint's details, and clears those that are not sent.",
       .body = changes,
       .destroys = true,
       .handle = update<true>},
      {.name = "deleteSprint",
       .route = "DELETE /rest/agile/1.0/sprint/{sprintId}",
       .summary = "Deletes a sprint. Its issues go to the backlog.",
       .handle = remove},
      {.name = "swapSprint",
       .route = "POST /rest/agile/1.0/sprint/{sprintId}/swap",
       .summary = "Swaps the places of two sprints.",
       .body = {anything("sprintToSwapWith").required()},
       .handle = swap_places},
  };
}

}  // namespace sandlot::jira
