#include <fmt/core.h>

#include <algorithm>

#include "base/text.hpp"
#include "base/utf8.hpp"
#include "services/common/objects.hpp"
#include "services/jira/endpoints.hpp"
#include "services/jira/hooks.hpp"
#include "services/jira/issues/issues.hpp"
#include "services/jira/issues/workflow.hpp"
#include "services/jira/permissions.hpp"
#include "services/jira/projects/projects.hpp"
#include "services/jira/properties.hpp"
#include "services/jira/records.hpp"
#include "services/jira/site.hpp"
#include "services/jira/users.hpp"

namespace sandlot::jira {
namespace {

constexpr std::size_t max_name_length = 80;

std::string role_url(const Viewer& viewer, const Value& project, const Value& role) {
  return viewer.url(fmt::format("/project/{}/role/{}", project["id"].text(), role["id"].text()));
}

Value show_roles(const Viewer& viewer, const Value& project) {
  std::vector<Member> members;
  for (const Value& role : roles().items()) members.push_back({role["name"], role_url(viewer, project, role)});
  return Value::object(std::move(members));
}

Value show_types(const Viewer& viewer, const Value& project) {
  return show_all(issue_types_of(viewer.world, project).items(),
                  [&](const Value& type) { return show_issue_type(viewer, type); });
}

/// As a list has it, with what `expand` and `properties` ask for.
Value show_listed(const Viewer& viewer, const Value& project, const Value& args) {
  std::vector<Member> members{
      {"expand", "description,lead,issueTypes,url,projectKeys,permissions,insight"},
      {"style", "classic"},
      {"isPrivate", project["isPrivate"]},
      {"properties", select_properties(viewer.world, "project", project, words_of(args["properties"]))}};
  const Value& expand = args["expand"];
  if (expands(expand, "description")) members.push_back({"description", project["description"]});
  if (expands(expand, "url")) members.push_back({"url", project["url"]});
  if (expands(expand, "lead")) members.push_back({"lead", show_account(viewer, project["lead_id"])});
  if (expands(expand, "issueTypes")) members.push_back({"issueTypes", show_types(viewer, project)});
  if (expands(expand, "projectKeys")) members.push_back({"projectKeys", Value::list({project["key"]})});
  if (expands(expand, "permissions")) {
    members.push_back({"permissions", Value::object({{"canEdit", may_administer(viewer.user, project)}})});
  }
  if (expands(expand, "insight") || expands(expand, "issueTypeHierarchy")) {
    throw Refusal(Reason::unsupported, "Sandlot does not expand a project's insight or issueTypeHierarchy");
  }
  return show_project(viewer, project).with(compact(std::move(members)));
}

Value show_whole(const Viewer& viewer, const Value& project, const Value& args) {
  const auto listed = [&](const Collection& collection, Value (*show)(const Viewer&, const Value&)) {
    return show_all(listed_in(viewer.world, collection, project).items(),
                    [&](const Value& each) { return show(viewer, each); });
  };
  const Value expand = "description,url,lead,issueTypes," + args["expand"].string();
  return show_listed(viewer, project, args.with("expand", expand))
      .with(Value::object({{"assigneeType", project["assigneeType"]},
                           {"components", listed(components(), show_component)},
                           {"versions", listed(versions(), show_version)},
                           {"roles", show_roles(viewer, project)}}));
}

Reply list_all(Context& context) {
  const Viewer viewer = viewer_of(context);
  return show_all(visible_projects(viewer), [&](const Value& each) { return show_listed(viewer, each, context.args); });
}

bool matches(const Viewer& viewer, const Value& project, const Value& args) {
  const auto allows = [&](const char* filter, const Value& own) {
    return args[filter].size() == 0 || args[filter].contains(own);
  };
  const std::string_view query = args["query"].text();
  const auto types = words_of(args["typeKey"]);
  return allows("id", project["id"]) && allows("keys", project["key"]) && allows("status", "live") &&
         (types.empty() || Value::list_of(types).contains(project["projectTypeKey"])) &&
         (contains_ignoring_case(project["key"].text(), query) ||
          contains_ignoring_case(project["name"].text(), query)) &&
         (args["action"] != "edit" || may_administer(viewer.user, project)) &&
         (args["action"] != "create" || may(viewer.user, project, "CREATE_ISSUES"));
}

Reply search(Context& context) {
  const Value& args = context.args;
  const Viewer viewer = viewer_of(context);
  auto found = visible_projects(viewer);
  std::erase_if(found, [&](const Value& project) { return !matches(viewer, project, args); });
  const Ordering order =
      ordering_of(args["orderBy"], "key name owner category issueCount lastIssueUpdatedTime archivedDate deletedDate");
  if (is_listed(order.by, "issueCount lastIssueUpdatedTime")) {
    throw Refusal(Reason::unsupported, "Sandlot does not order projects by " + order.by);
  }
  sort_by(found, order, [&](const Value& project) {
    if (order.by == "owner") return to_lower(find_user(viewer.world, project["lead_id"])["displayName"].text());
    return to_lower(project[order.by == "name" ? "name" : "key"].text());
  });
  return Slice(args, 50, 100).page_bean(context, found, [&](const Value& each) {
    return show_listed(viewer, each, args);
  });
}

Reply get(Context& context) {
  const Viewer viewer = viewer_of(context);
  return show_whole(viewer, visible_project(viewer, context.args["projectIdOrKey"]), context.args);
}

Value store(const Editor& editor, const Value& before, Value project, const Value& args) {
  if (!args["lead"].is_null()) throw field_problem("projectLead", "Name the project lead by leadAccountId.");
  std::vector<Member> changes;
  copy_members(changes, args, {"name", "description", "url", "assigneeType"});
  changes.push_back({"lead_id", args["leadAccountId"]});
  project = project.with(compact(std::move(changes)));
  if (!find_user(editor.world, project["lead_id"])["active"].is_true()) {
    throw field_problem("projectLead", "You must specify a valid project lead.");
  }
  const std::size_t length = utf8::length(trim(project["name"].text()));
  if (length < 2 || length > max_name_length)
    throw field_problem("projectName", "You must specify a valid project name.");
  const Value namesake = named(Value::list(all_of(editor.world, projects())), project["name"]);
  if (!namesake.is_null() && namesake["id"] != project["id"]) {
    throw field_problem("projectName", "A project with that name already exists.");
  }
  project = save_project(editor.tx, project);
  on_write(editor, projects(), before, project);
  return project;
}

Reply create(Context& context) {
  const Value& args = context.args;
  const Editor editor = editor_of(context);
  require_site_admin(editor);
  if (const auto fault = fault_in_project_key(editor.world, args["key"].text()))
    throw field_problem("projectKey", *fault);
  if (args["projectTypeKey"].is_null() && args["projectTemplateKey"].is_null()) {
    throw field_problem("projectType", "A project type must be specified.");
  }
  Value project =
      new_project(editor.tx, args["key"].text(), args["name"].text(), find_user(editor.world, args["leadAccountId"]));
  if (!args["projectTypeKey"].is_null()) project = project.with("projectTypeKey", args["projectTypeKey"]);
  project = store(editor, {}, project, args);
  return rest::reply(201, Value::object({{"self", show_project(editor, project)["self"]},
                                         {"id", id_number(project["id"])},
                                         {"key", project["key"]}}));
}

Reply update(Context& context) {
  const Value& args = context.args;
  const Editor editor = editor_of(context);
  const Value project = visible_project(editor, args["projectIdOrKey"]);
  require_project_admin(editor, project);
  if (!args["key"].is_null() && args["key"] != project["key"]) {
    throw Refusal(Reason::unsupported, "Sandlot does not change a project's key");
  }
  return show_whole(editor, store(editor, project, project, args), args);
}

Reply remove(Context& context) {
  const Editor editor = editor_of(context);
  const Value project = visible_project(editor, context.args["projectIdOrKey"]);
  require_site_admin(editor);
  for (const Value& issue : owned_by(editor.world, issues(), "project", project["id"])) {
    // A sub-task may have gone with its parent.
    if (const Value current = find_issue(editor.world, issue["id"]); !current.is_null()) remove_issue(editor, current);
  }
  for (const Collection* collection : {&components(), &versions()}) {
    for (const Value& each : owned_by(editor.world, *collection, "project", project["id"])) {
      editor.tx.erase(*collection, id_key(each["id"]), Authorship::echoed);
    }
  }
  remove_properties(editor.tx, "project", project);
  editor.tx.erase(projects(), id_key(project["id"]));
  on_write(editor, projects(), project, {});
  return rest::no_content();
}

Reply list_statuses(Context& context) {
  const Viewer viewer = viewer_of(context);
  const Value project = visible_project(viewer, context.args["projectIdOrKey"]);
  const Value shown = show_all(workflow_of(viewer.world, project)["statuses"].items(), [&](const Value& name) {
    return show_status(viewer, named(statuses(viewer.world), name));
  });
  return show_all(show_types(viewer, project).items(), [&](const Value& type) {
    std::vector<Member> members;
    copy_members(members, type, {"self", "id", "name", "subtask"});
    return Value::object(std::move(members)).with("statuses", shown);
  });
}

Value administered_project(const Viewer& viewer, const Value& args) {
  Value project = visible_project(viewer, args["projectIdOrKey"]);
  require_project_admin(viewer, project);
  return project;
}

Reply list_roles(Context& context) {
  const Viewer viewer = viewer_of(context);
  return show_roles(viewer, administered_project(viewer, context.args));
}

Value show_actor(const World& world, const Value& actor) {
  if (const Value user = find_user(world, actor); !user.is_null()) {
    return Value::object({{"displayName", user["displayName"]},
                          {"type", "atlassian-user-role-actor"},
                          {"actorUser", Value::object({{"accountId", actor}})}});
  }
  const Value group = Value::object({{"name", actor}, {"displayName", actor}, {"groupId", group_id_of(actor.text())}});
  return Value::object(
      {{"displayName", actor}, {"type", "atlassian-group-role-actor"}, {"name", actor}, {"actorGroup", group}});
}

Reply get_role(Context& context) {
  const Viewer viewer = viewer_of(context);
  const Value project = administered_project(viewer, context.args);
  const Value role = entry_with(roles(), "id", context.args["id"].text());
  if (role.is_null()) throw problem(404, "Can not retrieve a role actor for a null project role.");
  std::vector<Value> actors;
  for (const Value& actor : project["roles"][role["name"].text()].items()) {
    if (context.args["excludeInactiveUsers"].is_true() && find_user(viewer.world, actor)["active"] == false) continue;
    actors.push_back(
        show_actor(viewer.world, actor).with("id", id_number(role["id"]).integer() * 100 + std::ssize(actors)));
  }
  return role.with(Value::object({{"self", role_url(viewer, project, role)},
                                  {"id", id_number(role["id"])},
                                  {"actors", Value::list(std::move(actors))}}));
}

}  // namespace

Endpoints project_endpoints() {
  using namespace rest::input;
  const auto body = [](std::vector<rest::Input> own) {
    own.insert(own.end(), {text("description"), text("url"), text("leadAccountId").identifies("user"), text("lead"),
                           text("assigneeType").one_of("PROJECT_LEAD UNASSIGNED")});
    for (const char* name :
         {"avatarId", "categoryId", "issueSecurityScheme", "notificationScheme", "permissionScheme"}) {
      own.push_back(anything(name).unsupported());
    }
    return own;
  };
  return {
      {.name = "getAllProjects",
       .route = "GET /rest/api/3/project",
       .summary = "Lists the projects that the caller can see.",
       .query = {text("expand"), integer("recent").unsupported(), texts("properties")},
       .is_public = true,
       .handle = list_all},
      {.name = "searchProjects",
       .route = "GET /rest/api/3/project/search",
       .summary = "Finds projects by key or name.",
       .query = {text("query"), integer("startAt"), integer("maxResults"), text("orderBy"), texts("id"), texts("keys"),
                 text("typeKey"), text("action").one_of("view browse edit create"), text("expand"),
                 texts("status").one_of("live archived deleted"), texts("properties"),
                 integer("categoryId").unsupported(), text("propertyQuery").unsupported()},
       .is_public = true,
       .handle = search},
      {.name = "getProject",
       .route = "GET /rest/api/3/project/{projectIdOrKey}",
       .summary = "Gets a project, with its issue types, components and versions.",
       .query = {text("expand"), texts("properties")},
       .handle = get},
      {.name = "createProject",
       .route = "POST /rest/api/3/project",
       .summary = "Creates a project.",
       .body = body({text("key").required(), text("name").required(),
                     text("projectTypeKey").one_of("software service_desk business"), text("projectTemplateKey"),
                     anything("fieldConfigurationScheme").unsupported(), anything("issueTypeScheme").unsupported(),
                     anything("issueTypeScreenScheme").unsupported(), anything("workflowScheme").unsupported()}),
       .scopes = {"manage:jira-configuration"},
       .gaps = "Every template gives the default workflow and issue types, and no board.",
       .handle = create},
      {.name = "updateProject",
       .route = "PUT /rest/api/3/project/{projectIdOrKey}",
       .summary = "Changes a project's details.",
       .query = {text("expand")},
       .body = body({text("key"), text("name"), texts("releasedProjectKeys").unsupported()}),
       .scopes = {"manage:jira-project"},
       .gaps = "The key cannot change.",
       .destroys = true,
       .handle = update},
      {.name = "deleteProject",
       .route = "DELETE /rest/api/3/project/{projectIdOrKey}",
       .summary = "Deletes a project, with all its issues.",
       .query = {flag("enableUndo")},
       .scopes = {"manage:jira-configuration"},
       .gaps = "There is no trash to restore it from.",
       .handle = remove},
      {.name = "getAllStatuses",
       .route = "GET /rest/api/3/project/{projectIdOrKey}/statuses",
       .summary = "Lists a project's statuses, by issue type.",
       .handle = list_statuses},
      {.name = "getProjectRoles",
       .route = "GET /rest/api/3/project/{projectIdOrKey}/role",
       .summary = "Lists a project's roles.",
       .handle = list_roles},
      {.name = "getProjectRole",
       .route = "GET /rest/api/3/project/{projectIdOrKey}/role/{id}",
       .summary = "Gets a role, with the users and groups that have it.",
       .query = {flag("excludeInactiveUsers")},
       .handle = get_role},
  };
}

}  // namespace sandlot::jira
