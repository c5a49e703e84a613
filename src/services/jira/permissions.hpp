#pragma once

#include <span>
#include <string_view>

#include "services/jira/request.hpp"

namespace sandlot::jira {

/// A project's roles, each `{id, name, description}`. Each has the permissions of those after it.
const Value& roles();
bool has_role(const Value& user, const Value& project, std::string_view role);

struct Permission {
  std::string_view key;  ///< "EDIT_ISSUES"
  std::string_view name;
  int id = 0;
  std::string_view role;  ///< That has it unless the project says otherwise
};
std::span<const Permission> project_permissions();

/// `holders` lists roles and account ids.
bool is_among(const Value& user, const Value& project, const Value& holders);
/// No one has any permission in a project that they cannot browse. The user and the project may be null.
bool may(const Value& user, const Value& project, std::string_view permission);
inline bool can_browse(const Value& user, const Value& project) { return may(user, project, "BROWSE_PROJECTS"); }
/// Administrators of the site may do this for any project.
bool may_administer(const Value& user, const Value& project);

/// Whether a comment or a worklog with this `visibility`, which may be null, is open to someone who sees its issue.
bool passes(const Value& user, const Value& project, const Value& visibility);
/// The addresses of those who see what has this `visibility` in a project.
Value audience(const World& world, const Value& project, const Value& visibility);
/// Checks what a caller sent as a `visibility`, and returns it as it is stored and shown.
Value read_visibility(const Viewer& viewer, const Value& project, const Value& sent);

}  // namespace sandlot::jira
