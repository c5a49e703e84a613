#include <fmt/core.h>

#include <algorithm>

#include "base/text.hpp"
#include "base/utf8.hpp"
#include "services/common/objects.hpp"
#include "services/jira/agile/agile.hpp"
#include "services/jira/agile/records.hpp"
#include "services/jira/audiences.hpp"
#include "services/jira/fields.hpp"
#include "services/jira/issues/issues.hpp"
#include "services/jira/issues/workflow.hpp"
#include "services/jira/permissions.hpp"
#include "services/jira/projects/projects.hpp"
#include "services/jira/records.hpp"
#include "services/jira/search/filters.hpp"
#include "services/jira/search/index.hpp"
#include "services/jira/site.hpp"
#include "services/jira/users.hpp"

namespace sandlot::jira {
namespace {

constexpr std::size_t longest_name = 254;

Value filter_of(const World& world, const Value& board) { return find_by_id(world, filters(), board["filter_id"]); }

/// Its own, and those that its filter names or else those of its issues.
bool is_project_of(const Value& board, const Search& filter, const Value& project) {
  if (project["id"] == board["project_id"]) return true;
  const auto& named_ids = filter.plan().project_ids;
  return named_ids ? std::ranges::find(*named_ids, project["id"]) != named_ids->end()
                   : filter.finds_any_in(project["id"]);
}

std::vector<Value> projects_of(const Viewer& viewer, const Value& board) {
  const Search filter = search_of_board(viewer, board);
  std::vector<Value> found = visible_projects(viewer);
  std::erase_if(found, [&](const Value& project) { return !is_project_of(board, filter, project); });
  return found;
}

Value show_reference(const Value& board) {
  return Value::object(
      {{"id", board["id"]}, {"self", agile_url("/board/" + text_of(board["id"]))}, {"name", board["name"]}});
}

Value show_location(const World& world, const Value& board) {
  const Value project = project_of(world, board);
  if (project.is_null()) {
    const Value owner = find_user(world, filter_of(world, board)["owner_id"]);
    return Value::object(
        {{"userAccountId", owner["accountId"]}, {"displayName", owner["displayName"]}, {"name", owner["displayName"]}});
  }
  const std::string name = fmt::format("{} ({})", project["name"].text(), project["key"].text());
  return Value::object({{"projectId", id_number(project["id"])},
                        {"displayName", name},
                        {"projectName", project["name"]},
                        {"projectKey", project["key"]},
                        {"projectTypeKey", project["projectTypeKey"]},
                        {"avatarURI", avatar_urls("project", project["id"])["24x24"]},
                        {"name", name}});
}

Value show_board(const World& world, const Value& board) {
  return show_reference(board).with(
      Value::object({{"type", board["type"]},
                     {"location", show_location(world, board)},
                     {"isPrivate", filter_of(world, board)["sharePermissions"].size() == 0}}));
}

std::vector<Value> boards_where(const Viewer& viewer, const auto& wanted) {
  std::vector<Value> found = all_of(viewer.world, boards());
  std::erase_if(found, [&](const Value& board) { return !sees_board(viewer, board) || !wanted(board); });
  return found;
}

Value project_in_parameter(const Viewer& viewer, const Value& id_or_key) {
  Value project = find_project(viewer.world, id_or_key);
  if (!can_browse(viewer.user, project)) {
    throw problem(400, fmt::format("No project could be found with key or id '{}'.", text_of(id_or_key)));
  }
  return project;
}

Reply list(Context& context) {
  const Value& args = context.args;
  const Viewer viewer = viewer_of(context);
  const auto project = [&](std::string_view name) {
    return args[name].text().empty() ? Value() : project_in_parameter(viewer, args[name]);
  };
  const Value relevant = project("projectKeyOrId");
  const Value location = project("projectLocation");
  auto found = boards_where(viewer, [&](const Value& board) {
    return contains_ignoring_case(board["name"].text(), args["name"].text()) &&
           (args["type"].size() == 0 || args["type"].contains(board["type"])) &&
           (args["filterId"].is_null() || text_of(args["filterId"]) == board["filter_id"].text()) &&
           (location.is_null() ||
            (location["id"] == board["project_id"]) != args["negateLocationFiltering"].is_true()) &&
           (relevant.is_null() || is_project_of(board, search_of_board(viewer, board), relevant));
  });
  if (!args["orderBy"].is_null())
    std::ranges::stable_sort(found, {}, [](const Value& board) { return to_lower(board["name"].text()); });
  if (args["orderBy"] == "-name") std::ranges::reverse(found);
  return agile_page(args, found, std::bind_front(show_board, viewer.world));
}

Reply list_by_filter(Context& context) {
  const auto uses_it = [&](const Value& board) {
    return board["filter_id"].text() == text_of(context.args["filterId"]);
  };
  return agile_page(context.args, boards_where(viewer_of(context), uses_it), show_reference);
}

Reply get(Context& context) {
  return show_board(context.tx.world(), visible_board(viewer_of(context), context.args["boardId"]));
}

Reply create(Context& context) {
  const Value& args = context.args;
  const Viewer viewer = viewer_of(context);
  const std::string_view name = trim(args["name"].text());
  if (name.empty() || utf8::length(name) > longest_name)
    throw field_problem("name", "The board name must have between 1 and 254 characters.");
  const Value filter = find_filter(viewer, text_of(args["filterId"]));
  if (filter["id"] != text_of(args["filterId"])) {
    throw field_problem("filterId", "The filter does not exist or you do not have permission to view it.");
  }
  const Value& location = args["location"];
  if (!location.is_null() && !is_listed(location["type"].text(), "project user")) {
    throw field_problem("location", "The type of a location is either project or user.");
  }
  const Value project =
      location["type"] == "project" ? project_in_parameter(viewer, location["projectKeyOrId"]) : Value();
  return rest::reply(201, show_board(viewer.world, add_board(context.tx, name, args["type"], filter, project)));
}

Reply remove(Context& context) {
  const Viewer viewer = viewer_of(context);
  const Value board = visible_board(viewer, context.args["boardId"]);
  if (filter_of(viewer.world, board)["owner_id"] != viewer.user["accountId"] &&
      !may_administer(viewer.user, project_of(viewer.world, board))) {
    throw problem(403, "You do not have permission to delete this board.");
  }
  context.tx.erase(boards(), id_key(board["id"]));
  refresh_sprint_audiences(context.tx);
  return rest::no_content();
}

/// One for each status of the board's projects.
Value show_columns(const Viewer& viewer, const Value& board) {
  std::vector<Value> names;
  for (const Value& project : projects_of(viewer, board)) {
    const Value workflow = workflow_of(viewer.world, project);
    for (const Value& name : workflow["statuses"].items()) {
      if (std::ranges::find(names, name) == names.end()) names.push_back(name);
    }
  }
  return show_all(names, [&](const Value& name) {
    const Value id = named(statuses(viewer.world), name)["id"];
    const Value status = Value::object({{"id", id}, {"self", site_url("/rest/api/2/status/" + id.string())}});
    return Value::object({{"name", name}, {"statuses", Value::list({status})}});
  });
}

Reply get_configuration(Context& context) {
  const Viewer viewer = viewer_of(context);
  const Value board = visible_board(viewer, context.args["boardId"]);
  const Value points = Value::object({{"fieldId", story_points_field}, {"displayName", story_points_name}});
  const std::string_view rank_id = std::string_view(rank_field).substr(std::string_view("customfield_").size());
  return compact(
      {{"id", board["id"]},
       {"name", board["name"]},
       {"type", board["type"]},
       {"self", agile_url(fmt::format("/board/{}/configuration", board["id"].integer()))},
       {"location",
        compact({{"type", board["project"].is_null() ? "user" : "project"}, {"projectKeyOrId", board["project"]}})},
       {"filter", Value::object({{"id", board["filter_id"]},
                                 {"self", site_url("/rest/api/2/filter/" + board["filter_id"].string())}})},
       {"columnConfig", Value::object({{"columns", show_columns(viewer, board)}, {"constraintType", "none"}})},
       {"estimation", only_if(board["type"] == "scrum", Value::object({{"type", "field"}, {"field", points}}))},
       {"ranking", Value::object({{"rankCustomFieldId", id_number(rank_id)}})}});
}

Reply list_projects(Context& context) {
  const Viewer viewer = viewer_of(context);
  return agile_page(context.args, projects_of(viewer, visible_board(viewer, context.args["boardId"])),
                    std::bind_front(show_project, viewer));
}

Reply list_versions(Context& context) {
  const Value& args = context.args;
  const Viewer viewer = viewer_of(context);
  std::vector<Value> found;
  for (const Value& project : projects_of(viewer, visible_board(viewer, args["boardId"]))) {
    for (const Value& version : owned_by(viewer.world, versions(), "project", project["id"])) {
      if (args["released"].is_null() || args["released"].is_true() == version["released"].is_true())
        found.push_back(version);
    }
  }
  return agile_page(args, found, [&](const Value& version) {
    return show_version(viewer, version).with("id", id_number(version["id"]));
  });
}

Reply list_epics(Context& context) {
  const Value& args = context.args;
  const Viewer viewer = viewer_of(context);
  auto found = search_of_board(viewer, visible_board(viewer, args["boardId"])).page().issues;
  std::erase_if(found, [&](const Value& issue) {
    return level_of(viewer.world, issue) < 1 ||
           (args["done"].is_bool() && args["done"].is_true() != (issue["status_category"] == "done"));
  });
  return agile_page(args, found, show_epic);
}

}  // namespace

Value agile_page(const Value& args, const std::vector<Value>& records, const Show& show) {
  const Slice slice(args, 50, 50);
  return slice.page("values", records, show).with("isLast", slice.start + slice.size >= std::ssize(records));
}

Endpoints board_endpoints() {
  using namespace rest::input;
  const rest::Input start = integer("startAt");
  const rest::Input size = integer("maxResults");
  return {
      {.name = "getAllBoards",
       .route = "GET /rest/agile/1.0/board",
       .summary = "Lists boards.",
       .query = {start, size, texts("type"), text("name"), text("projectKeyOrId"), text("projectLocation"),
                 flag("negateLocationFiltering"), integer("filterId"), text("orderBy").one_of("name +name -name"),
                 text("accountIdLocation").unsupported(), flag("includePrivate").unsupported(),
                 text("expand").unsupported(), texts("projectTypeLocation").unsupported()},
       .handle = list},
      {.name = "getBoardByFilterId",
       .route = "GET /rest/agile/1.0/board/filter/{filterId}",
       .summary = "Lists the boards that use a filter.",
       .query = {start, size},
       .handle = list_by_filter},
      {.name = "getBoard", .route = "GET /rest/agile/1.0/board/{boardId}", .summary = "Gets a board.", .handle = get},
      {.name = "createBoard",
       .route = "POST /rest/agile/1.0/board",
       .summary = "Makes a board of what a filter finds.",
       .body = {text("name").required(), text("type").one_of("scrum kanban").required(),
                anything("filterId").required(), object("location")},
       .handle = create},
      {.name = "deleteBoard",
       .route = "DELETE /rest/agile/1.0/board/{boardId}",
       .summary = "Deletes a board, but not its issues.",
       .handle = remove},
      {.name = "getBoardConfiguration",
       .route = "GET /rest/agile/1.0/board/{boardId}/configuration",
       .summary = "Gets a board's columns, filter and fields.",
       .handle = get_configuration},
      {.name = "getProjects",
       .route = "GET /rest/agile/1.0/board/{boardId}/project",
       .summary = "Lists a board's projects.",
       .query = {start, size},
       .handle = list_projects},
      {.name = "getAllVersions",
       .route = "GET /rest/agile/1.0/board/{boardId}/version",
       .summary = "Lists the versions of a board's projects.",
       .query = {start, size, flag("released")},
       .handle = list_versions},
      {.name = "getEpics",
       .route = "GET /rest/agile/1.0/board/{boardId}/epic",
       .summary = "Lists a board's epics.",
       .query = {start, size, flag("done")},
       .handle = list_epics},
  };
}

}  // namespace sandlot::jira
