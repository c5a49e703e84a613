#include <algorithm>
#include <array>

#include "services/jira/endpoints.hpp"
#include "services/jira/issues/issues.hpp"
#include "services/jira/permissions.hpp"
#include "services/jira/projects/projects.hpp"
#include "services/jira/users.hpp"

namespace sandlot::jira {
namespace {

/// In place of a role, each has the group that holds it.
constexpr auto global_permissions = std::to_array<Permission>({
    {"ADMINISTER", "Administer Jira", 0, admins_group},
    {"SYSTEM_ADMIN", "Jira System Administrators", 44, admins_group},
    {"USER_PICKER", "Browse users and groups", 27, users_group},
    {"CREATE_SHARED_OBJECTS", "Share dashboards and filters", 22, users_group},
    {"BULK_CHANGE", "Make bulk changes", 33, users_group},
});

/// The project that the call names, or else all that the viewer can see.
std::vector<Value> projects_asked_about(const Viewer& viewer, const Value& args) {
  for (const char* name : {"issueKey", "issueId"}) {
    if (!args[name].is_null()) return {project_of(viewer.world, visible_issue(viewer, args[name]))};
  }
  for (const char* name : {"projectKey", "projectId"}) {
    if (!args[name].is_null()) return {visible_project(viewer, args[name])};
  }
  return visible_projects(viewer);
}

Value show(const Permission& permission, const char* type, bool is_held) {
  return Value::object({{"id", std::to_string(permission.id)},
                        {"key", permission.key},
                        {"name", permission.name},
                        {"type", type},
                        {"description", permission.name},
                        {"havePermission", is_held}});
}

Value answer(const Viewer& viewer, const std::vector<Value>& asked_about, std::string_view key) {
  if (const auto* global = std::ranges::find(global_permissions, key, &Permission::key);
      global != global_permissions.end()) {
    return show(*global, "GLOBAL", viewer.user["groups"].contains(global->role));
  }
  const auto all = project_permissions();
  const auto permission = std::ranges::find(all, key, &Permission::key);
  if (permission == all.end()) throw field_problem(key, "Unrecognized permission");
  return show(*permission, "PROJECT",
              std::ranges::any_of(asked_about, [&](const Value& project) { return may(viewer.user, project, key); }));
}

Reply mine(Context& context) {
  const Viewer viewer = viewer_of(context);
  const auto keys = words_of(context.args["permissions"]);
  if (keys.empty()) throw problem(400, "The 'permissions' query parameter is required.");
  const auto asked_about = projects_asked_about(viewer, context.args);
  std::vector<Member> members;
  members.reserve(keys.size());
  for (const std::string& key : keys) members.push_back({key, answer(viewer, asked_about, key)});
  return Value::object({{"permissions", Value::object(std::move(members))}});
}

}  // namespace

Endpoints permission_endpoints() {
  using namespace rest::input;
  return {{.name = "getMyPermissions",
           .route = "GET /rest/api/3/mypermissions",
           .summary = "Says which of some permissions the caller has: anywhere, in a project or on an issue.",
           .query = {texts("permissions").about("As in EDIT_ISSUES."), text("projectKey"), text("projectId"),
                     text("issueKey"), text("issueId"), text("commentId").unsupported(),
                     text("projectUuid").unsupported(), text("projectConfigurationUuid").unsupported()},
           .handle = mine}};
}

}  // namespace sandlot::jira
