#include "services/jira/permissions.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>

#include "services/jira/audiences.hpp"
#include "services/jira/records.hpp"
#include "services/jira/site.hpp"
#include "services/jira/users.hpp"

namespace sandlot::jira {
namespace {

constexpr std::string_view admins = "Administrators";
constexpr std::string_view developers = "Developers";
constexpr std::string_view viewers = "Viewers";

/// A role lists account ids and the names of groups.
bool is_actor_in(const Value& user, const Value& actors) {
  return actors.contains(user["accountId"]) ||
         std::ranges::any_of(user["groups"].items(), [&](const Value& group) { return actors.contains(group); });
}

bool is_granted(const Value& user, const Value& project, std::string_view key) {
  if (const Value& holders = project["permissions"][key]; holders.is_list()) return is_among(user, project, holders);
  const auto all = project_permissions();
  const auto permission = std::ranges::find(all, key, &Permission::key);
  return permission != all.end() && has_role(user, project, permission->role);
}

}  // namespace

const Value& roles() {
  const auto role = [](const char* id, std::string_view name, const char* description) {
    return Value::object({{"id", id}, {"name", name}, {"description", description}});
  };
  static const Value list = Value::list({role("10002", admins, "They run the project."),
                                         role("10001", developers, "They work on its issues."),
                                         role("10003", viewers, "They read and comment.")});
  return list;
}

bool has_role(const Value& user, const Value& project, std::string_view role) {
  if (named(roles(), role).is_null()) return false;
  for (const Value& each : roles().items()) {
    if (is_actor_in(user, project["roles"][each["name"].text()])) return true;
    if (each["name"].text() == role) break;
  }
  return false;
}

std::span<const Permission> project_permissions() {
  static constexpr auto all = std::to_array<Permission>({
      {"BROWSE_PROJECTS", "Browse Projects", 10, viewers},
      {"CREATE_ISSUES", "Create Issues", 11, developers},
      {"EDIT_ISSUES", "Edit Issues", 12, developers},
      {"ASSIGN_ISSUES", "Assign Issues", 13, developers},
      {"RESOLVE_ISSUES", "Resolve Issues", 14, developers},
      {"ADD_COMMENTS", "Add Comments", 15, viewers},
      {"DELETE_ISSUES", "Delete Issues", 16, admins},
      {"ASSIGNABLE_USER", "Assignable User", 17, developers},
      {"CLOSE_ISSUES", "Close Issues", 18, developers},
      {"CREATE_ATTACHMENTS", "Create Attachments", 19, viewers},
      {"WORK_ON_ISSUES", "Work On Issues", 20, developers},
      {"LINK_ISSUES", "Link Issues", 21, developers},
      {"ADMINISTER_PROJECTS", "Administer Projects", 23, admins},
      {"MOVE_ISSUES", "Move Issues", 25, developers},
      {"SCHEDULE_ISSUES", "Schedule Issues", 28, developers},
      {"MODIFY_REPORTER", "Modify Reporter", 30, developers},
      {"VIEW_VOTERS_AND_WATCHERS", "View Voters and Watchers", 31, viewers},
      {"MANAGE_WATCHERS", "Manage Watchers", 32, developers},
      {"EDIT_ALL_COMMENTS", "Edit All Comments", 34, admins},
      {"EDIT_OWN_COMMENTS", "Edit Own Comments", 35, viewers},
      {"DELETE_ALL_COMMENTS", "Delete All Comments", 36, admins},
      {"DELETE_OWN_COMMENTS", "Delete Own Comments", 37, viewers},
      {"DELETE_ALL_ATTACHMENTS", "Delete All Attachments", 38, admins},
      {"DELETE_OWN_ATTACHMENTS", "Delete Own Attachments", 39, viewers},
      {"EDIT_OWN_WORKLOGS", "Edit Own Worklogs", 40, developers},
      {"EDIT_ALL_WORKLOGS", "Edit All Worklogs", 41, admins},
      {"DELETE_OWN_WORKLOGS", "Delete Own Worklogs", 42, developers},
      {"DELETE_ALL_WORKLOGS", "Delete All Worklogs", 43, admins},
      {"TRANSITION_ISSUES", "Transition Issues", 46, developers},
      {"MANAGE_SPRINTS_PERMISSION", "Manage Sprints", -1, developers},
  });
  return all;
}

bool is_among(const Value& user, const Value& project, const Value& holders) {
  return is_actor_in(user, holders) ||
         std::ranges::any_of(holders.items(), [&](const Value& role) { return has_role(user, project, role.text()); });
}

bool may(const Value& user, const Value& project, std::string_view permission) {
  constexpr std::string_view browse = "BROWSE_PROJECTS";
  return user["active"].is_true() && is_granted(user, project, browse) &&
         (permission == browse || is_granted(user, project, permission));
}

bool may_administer(const Value& user, const Value& project) {
  return is_site_admin(user) || may(user, project, "ADMINISTER_PROJECTS");
}

bool passes(const Value& user, const Value& project, const Value& visibility) {
  if (visibility.is_null()) return true;
  return visibility["type"] == "group" ? user["groups"].contains(visibility["value"])
                                       : has_role(user, project, visibility["value"].text());
}

Value audience(const World& world, const Value& project, const Value& visibility) {
  return emails_of_all(
      world, [&](const Value& user) { return can_browse(user, project) && passes(user, project, visibility); });
}

Value read_visibility(const Viewer& viewer, const Value& project, const Value& sent) {
  const Value& type = sent["type"];
  if (type.is_null() && sent["value"].is_null() && sent["identifier"].is_null()) return {};
  if (type != "group" && type != "role")
    throw field_problem("commentLevel", "The visibility type must be group or role.");
  const Value& name = sent["value"].is_null() ? sent["identifier"] : sent["value"];
  const Value found = type == "group" ? find_group(viewer.world, sent["identifier"], name) : named(roles(), name);
  const std::string_view noun = type == "group" ? "group" : "project role";
  if (found.is_null()) throw field_problem("commentLevel", fmt::format("The {} {} does not exist.", noun, name.text()));
  Value visibility = Value::object(
      {{"type", type}, {"value", found["name"]}, {"identifier", found[type == "group" ? "groupId" : "name"]}});
  if (!passes(viewer.user, project, visibility)) {
    throw field_problem("commentLevel",
                        fmt::format("You are currently not a member of the {}: {}.", noun, found["name"].text()));
  }
  return visibility;
}

}  // namespace sandlot::jira
