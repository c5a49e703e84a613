#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "services/jira/request.hpp"

namespace sandlot::jira {

/// By id, or by key in any case. Null if there is none.
Value find_project(const World& world, const Value& id_or_key);
/// Refuses one that the viewer cannot browse, as if there were none.
Value visible_project(const Viewer& viewer, const Value& id_or_key);
std::vector<Value> visible_projects(const Viewer& viewer);
/// Of an issue, a component or a version.
Value project_of(const World& world, const Value& record);
void require_project_admin(const Viewer& viewer, const Value& project);

/// Why Jira would refuse this as a new project's key.
std::optional<std::string> fault_in_project_key(const World& world, std::string_view key);
/// One that is open to all and has the default workflow, and is not yet stored.
Value new_project(Transaction& tx, std::string_view key, std::string_view name, const Value& lead);
Value save_project(Transaction& tx, const Value& project);

/// The entries of `issue_types` that it uses.
Value issue_types_of(const World& world, const Value& project);
/// Its `components()` or `versions()`, as a list.
Value listed_in(const World& world, const Collection& collection, const Value& project);

/// As an issue's field shows it.
Value show_project(const Viewer& viewer, const Value& project);
Value show_component(const Viewer& viewer, const Value& component);
Value show_version(const Viewer& viewer, const Value& version);

/// These check a new or changed record, and store it.
Value save_component(Transaction& tx, const Value& project, const Value& component);
Value save_version(Transaction& tx, const Value& project, const Value& version);
/// The account that gets a new issue with this component, which may be null, if it names no assignee.
Value default_assignee(const Value& project, const Value& component);

}  // namespace sandlot::jira
