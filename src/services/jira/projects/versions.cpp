#include <algorithm>
#include <optional>

#include "base/text.hpp"
#include "services/common/objects.hpp"
#include "services/jira/endpoints.hpp"
#include "services/jira/hooks.hpp"
#include "services/jira/issues/issues.hpp"
#include "services/jira/projects/projects.hpp"
#include "services/jira/projects/usage.hpp"
#include "services/jira/records.hpp"

namespace sandlot::jira {
namespace {

constexpr std::string_view fixes = "fix_version_ids";
constexpr std::string_view affects = "version_ids";

std::vector<Value> unresolved_in(const World& world, const Value& version) {
  auto found = issues_with(world, version, fixes);
  std::erase_if(found, [](const Value& issue) { return !issue["resolution"].is_null(); });
  return found;
}

Value show_progress(const std::vector<Value>& found) {
  const auto count = [&](const char* category) {
    return std::ranges::count_if(found, [&](const Value& issue) { return issue["status_category"] == category; });
  };
  return Value::object(
      {{"unmapped", 0}, {"toDo", count("new")}, {"inProgress", count("indeterminate")}, {"done", count("done")}});
}

/// For versions of one project, whose issues it goes through once at most.
Show version_shower(const Viewer& viewer, const Value& expand) {
  return [viewer, has_progress = expands(expand, "issuesstatus"),
          fixed = std::optional<IssuesById>()](const Value& version) mutable {
    const Value& due = version["releaseDate"];
    const bool is_late = due.text() < format_time(viewer.world.now()).substr(0, due.text().size());
    if (has_progress && !fixed) fixed = issues_by(viewer.world, version["project_id"], fixes);
    return show_version(viewer, version)
        .with(compact(
            {{"startDate", version["startDate"]},
             {"overdue", only_if(!due.is_null() && !version["released"].is_true(), is_late)},
             {"projectId", id_number(version["project_id"])},
             {"issuesStatusForFixVersion", fixed ? show_progress((*fixed)[version["id"].string()]) : Value()}}));
  };
}

Value show_whole(const Viewer& viewer, const Value& version, const Value& expand) {
  return version_shower(viewer, expand)(version);
}

Value store(const Editor& editor, const Value& project, const Value& before, const Value& args) {
  require_project_admin(editor, project);
  std::vector<Member> changes;
  copy_members(changes, args, {"name", "description", "archived", "released", "startDate", "releaseDate"});
  Value version = save_version(editor.tx, project, Value::object().with(before).with(compact(std::move(changes))));
  on_write(editor, versions(), before, version);
  return version;
}

Reply list_all(Context& context) {
  const Viewer viewer = viewer_of(context);
  return show_all(search_listed(viewer, versions(), context.args.without("query")),
                  version_shower(viewer, context.args["expand"]));
}

Reply list_page(Context& context) {
  const Value& args = context.args;
  const Viewer viewer = viewer_of(context);
  auto found = search_listed(viewer, versions(), args);
  std::erase_if(found, [&](const Value& version) {
    const char* status = version["archived"].is_true()   ? "archived"
                         : version["released"].is_true() ? "released"
                                                         : "unreleased";
    return args["status"].size() > 0 && !args["status"].contains(status);
  });
  const Ordering order = ordering_of(args["orderBy"], "description name releaseDate sequence startDate");
  sort_by(found, order, [&](const Value& version) { return to_lower(version[order.by].text()); });
  return Slice(args, 50, 100).page_bean(context, found, version_shower(viewer, args["expand"]));
}

Reply create(Context& context) {
  const Value& args = context.args;
  const Editor editor = editor_of(context);
  const Value& project = args[args["projectId"].is_null() ? "project" : "projectId"];
  if (project.is_null()) throw field_problem("project", "Project must be specified to create a version.");
  return rest::reply(201,
                     show_whole(editor, store(editor, visible_project(editor, project), {}, args), args["expand"]));
}

Reply get(Context& context) {
  const Viewer viewer = viewer_of(context);
  return show_whole(viewer, visible_listed(viewer, versions(), context.args["id"]), context.args["expand"]);
}

Reply update(Context& context) {
  const Value& args = context.args;
  const Editor editor = editor_of(context);
  const Value before = visible_listed(editor, versions(), args["id"]);
  const Value version = store(editor, project_of(editor.world, before), before, args);
  if (const std::string_view address = args["moveUnfixedIssuesTo"].text(); !address.empty()) {
    const Value heir = heir_of(editor, versions(), version, address.substr(address.rfind('/') + 1));
    replace_on_issues(editor, unresolved_in(editor.world, version), fixes, version, heir);
  }
  if (version["name"] != before["name"]) {
    for (const std::string_view slot : {fixes, affects}) {
      for (const Value& issue : issues_with(editor.world, version, slot)) refresh_issue(editor.tx, issue);
    }
  }
  return show_whole(editor, version, args["expand"]);
}

Reply remove(Context& context) {
  const Editor editor = editor_of(context);
  const Value version = visible_listed(editor, versions(), context.args["id"]);
  require_project_admin(editor, project_of(editor.world, version));
  for (const auto& [slot, parameter] : {std::pair{fixes, "moveFixIssuesTo"}, {affects, "moveAffectedIssuesTo"}}) {
    replace_on_issues(editor, issues_with(editor.world, version, slot), slot, version,
                      heir_of(editor, versions(), version, context.args[parameter]));
  }
  editor.tx.erase(versions(), id_key(version["id"]));
  on_write(editor, versions(), version, {});
  return rest::no_content();
}

Reply count_issues(Context& context) {
  const Viewer viewer = viewer_of(context);
  const Value version = visible_listed(viewer, versions(), context.args["id"]);
  return Value::object({{"self", show_version(viewer, version)["self"]},
                        {"issuesFixedCount", issues_with(viewer.world, version, fixes).size()},
                        {"issuesAffectedCount", issues_with(viewer.world, version, affects).size()},
                        {"issueCountWithCustomFieldsShowingVersion", 0}});
}

Reply count_unresolved(Context& context) {
  const Viewer viewer = viewer_of(context);
  const Value version = visible_listed(viewer, versions(), context.args["id"]);
  return Value::object({{"self", show_version(viewer, version)["self"]},
                        {"issuesUnresolvedCount", unresolved_in(viewer.world, version).size()},
                        {"issuesCount", issues_with(viewer.world, version, fixes).size()}});
}

}  // namespace

Endpoints version_endpoints() {
  using namespace rest::input;
  const std::vector details{
      anything("projectId"), text("project"),   text("name"),        text("description"),         flag("archived"),
      flag("released"),      text("startDate"), text("releaseDate"), text("moveUnfixedIssuesTo"), text("expand")};
  return {
      {.name = "getProjectVersions",
       .route = "GET /rest/api/3/project/{projectIdOrKey}/versions",
       .summary = "Lists a project's versions.",
       .query = {text("expand")},
       .handle = list_all},
      {.name = "getProjectVersionsPaginated",
       .route = "GET /rest/api/3/project/{projectIdOrKey}/version",
       .summary = "Lists a page of a project's versions.",
       .query = {integer("startAt"), integer("maxResults"), text("orderBy"), text("query"),
                 texts("status").one_of("released unreleased archived"), text("expand")},
       .handle = list_page},
      {.name = "createVersion",
       .route = "POST /rest/api/3/version",
       .summary = "Creates a version.",
       .body = details,
       .scopes = {"manage:jira-project"},
       .handle = create},
      {.name = "getVersion",
       .route = "GET /rest/api/3/version/{id}",
       .summary = "Gets a version.",
       .query = {text("expand")},
       .gaps = "Only `issuesstatus` can be expanded.",
       .handle = get},
      {.name = "updateVersion",
       .route = "PUT /rest/api/3/version/{id}",
       .summary = "Changes, releases or archives a version.",
       .body = details,
       .scopes = {"manage:jira-project"},
       .destroys = true,
       .handle = update},
      {.name = "deleteVersion",
       .route = "DELETE /rest/api/3/version/{id}",
       .summary = "Deletes a version.",
       .query = {text("moveFixIssuesTo"), text("moveAffectedIssuesTo")},
       .scopes = {"manage:jira-project"},
       .handle = remove},
      {.name = "deleteAndReplaceVersion",
       .route = "POST /rest/api/3/version/{id}/removeAndSwap",
       .summary = "Deletes a version, and gives its issues others.",
       .body = {anything("moveFixIssuesTo"), anything("moveAffectedIssuesTo"), list("customFieldReplacementList")},
       .scopes = {"manage:jira-project"},
       .destroys = true,
       .handle = remove},
      {.name = "getVersionRelatedIssues",
       .route = "GET /rest/api/3/version/{id}/relatedIssueCounts",
       .summary = "Counts the issues that a version fixes, and those that affect it.",
       .handle = count_issues},
      {.name = "getVersionUnresolvedIssues",
       .route = "GET /rest/api/3/version/{id}/unresolvedIssueCount",
       .summary = "Counts a version's unresolved issues.",
       .handle = count_unresolved},
  };
}

}  // namespace sandlot::jira
