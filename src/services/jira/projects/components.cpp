#include "base/text.hpp"
#include "services/common/objects.hpp"
#include "services/jira/endpoints.hpp"
#include "services/jira/issues/issues.hpp"
#include "services/jira/projects/projects.hpp"
#include "services/jira/projects/usage.hpp"
#include "services/jira/records.hpp"
#include "services/jira/users.hpp"

namespace sandlot::jira {
namespace {

constexpr std::string_view slot = "component_ids";

Value show_whole(const Viewer& viewer, const Value& component) {
  const Value project = project_of(viewer.world, component);
  const Value assignee = show_account(viewer, default_assignee(project, component));
  const bool is_valid = component["assigneeType"] != "COMPONENT_LEAD" || !component["lead_id"].is_null();
  return show_component(viewer, component)
      .with(compact({{"lead", show_account(viewer, component["lead_id"])},
                     {"assigneeType", component["assigneeType"]},
                     {"assignee", assignee},
                     {"realAssigneeType", is_valid ? component["assigneeType"] : Value("PROJECT_DEFAULT")},
                     {"realAssignee", assignee},
                     {"isAssigneeTypeValid", is_valid},
                     {"project", project["key"]},
                     {"projectId", id_number(project["id"])}}));
}

Value store(const Editor& editor, const Value& project, const Value& before, const Value& args) {
  require_project_admin(editor, project);
  if (!args["leadUserName"].text().empty()) throw field_problem("leadUserName", "Name the lead by leadAccountId.");
  std::vector<Member> changes;
  copy_members(changes, args, {"name", "description", "assigneeType"});
  Value component = before.with(compact(std::move(changes)));
  if (const Value& lead = args["leadAccountId"]; !lead.is_null()) {
    const Value id = find_user(editor.world, lead)["accountId"];
    if (id.is_null() && !lead.text().empty()) throw field_problem("componentLead", "The user does not exist.");
    component = component.with("lead_id", id);
  }
  return save_component(editor.tx, project, component);
}

Reply list_all(Context& context) {
  const Viewer viewer = viewer_of(context);
  auto found = search_listed(viewer, components(), context.args.without("query"));
  sort_by(found, {}, [](const Value& component) { return to_lower(component["name"].text()); });
  return show_all(found, [&](const Value& component) { return show_whole(viewer, component); });
}

Reply list_page(Context& context) {
  const Viewer viewer = viewer_of(context);
  auto found = search_listed(viewer, components(), context.args);
  IssuesById held = issues_by(viewer.world, find_project(viewer.world, context.args["projectIdOrKey"])["id"], slot);
  for (Value& each : found) each = show_whole(viewer, each).with("issueCount", held[each["id"].string()].size());
  const Ordering order = ordering_of(context.args["orderBy"], "description issueCount lead name");
  sort_by(found, order, [&](const Value& shown) {
    if (order.by == "issueCount") return id_key(shown["issueCount"]);
    return to_lower(
        (order.by == "lead" ? shown["lead"]["displayName"] : shown[order.by.empty() ? "name" : order.by]).text());
  });
  return Slice(context.args, 50, 100).page_bean(context, found, std::identity());
}

Reply create(Context& context) {
  const Editor editor = editor_of(context);
  const Value& key = context.args[context.args["project"].is_null() ? "projectId" : "project"];
  if (key.is_null()) throw field_problem("project", "The project must be specified.");
  return rest::reply(201,
                     show_whole(editor, store(editor, visible_project(editor, key), Value::object(), context.args)));
}

Reply get(Context& context) {
  const Viewer viewer = viewer_of(context);
  return show_whole(viewer, visible_listed(viewer, components(), context.args["id"]));
}

Reply update(Context& context) {
  const Editor editor = editor_of(context);
  const Value before = visible_listed(editor, components(), context.args["id"]);
  const Value component = store(editor, project_of(editor.world, before), before, context.args);
  if (component["name"] != before["name"]) {
    for (const Value& issue : issues_with(editor.world, component, slot)) refresh_issue(editor.tx, issue);
  }
  return show_whole(editor, component);
}

Reply remove(Context& context) {
  const Editor editor = editor_of(context);
  const Value component = visible_listed(editor, components(), context.args["id"]);
  require_project_admin(editor, project_of(editor.world, component));
  replace_on_issues(editor, issues_with(editor.world, component, slot), slot, component,
                    heir_of(editor, components(), component, context.args["moveIssuesTo"]));
  editor.tx.erase(components(), id_key(component["id"]));
  return rest::no_content();
}

Reply count_issues(Context& context) {
  const Viewer viewer = viewer_of(context);
  const Value component = visible_listed(viewer, components(), context.args["id"]);
  return Value::object({{"self", show_component(viewer, component)["self"]},
                        {"issueCount", issues_with(viewer.world, component, slot).size()}});
}

}  // namespace

Endpoints component_endpoints() {
  using namespace rest::input;
  const rest::Input source = text("componentSource").one_of("jira auto");
  const std::vector details{text("project").about("Its key."),
                            text("name"),
                            text("description"),
                            text("leadAccountId").identifies("user"),
                            text("leadUserName"),
                            text("assigneeType").one_of("PROJECT_DEFAULT COMPONENT_LEAD PROJECT_LEAD UNASSIGNED")};
  return {
      {.name = "getProjectComponents",
       .route = "GET /rest/api/3/project/{projectIdOrKey}/components",
       .summary = "Lists a project's components.",
       .query = {source},
       .gaps = "There are no Compass components.",
       .handle = list_all},
      {.name = "getProjectComponentsPaginated",
       .route = "GET /rest/api/3/project/{projectIdOrKey}/component",
       .summary = "Lists a page of a project's components.",
       .query = {integer("startAt"), integer("maxResults"), text("orderBy"), text("query"), source},
       .gaps = "There are no Compass components.",
       .handle = list_page},
      {.name = "createComponent",
       .route = "POST /rest/api/3/component",
       .summary = "Creates a component.",
       .body = details,
       .scopes = {"manage:jira-project"},
       .handle = create},
      {.name = "getComponent",
       .route = "GET /rest/api/3/component/{id}",
       .summary = "Gets a component.",
       .handle = get},
      {.name = "updateComponent",
       .route = "PUT /rest/api/3/component/{id}",
       .summary = "Changes a component.",
       .body = details,
       .scopes = {"manage:jira-project"},
       .destroys = true,
       .handle = update},
      {.name = "deleteComponent",
       .route = "DELETE /rest/api/3/component/{id}",
       .summary = "Deletes a component.",
       .query = {text("moveIssuesTo")},
       .scopes = {"manage:jira-project"},
       .handle = remove},
      {.name = "getComponentRelatedIssues",
       .route = "GET /rest/api/3/component/{id}/relatedIssueCounts",
       .summary = "Counts a component's issues.",
       .handle = count_issues},
  };
}

}  // namespace sandlot::jira
