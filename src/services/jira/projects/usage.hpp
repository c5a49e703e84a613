#pragma once

#include <map>
#include <string>
#include <string_view>
#include <vector>

#include "services/jira/request.hpp"

/// What components and versions share: each is listed in a project, and issues hold lists of their ids in a `slot`.
namespace sandlot::jira {

/// Refuses one in a project that the viewer cannot browse, as if there were none.
Value visible_listed(const Viewer& viewer, const Collection& collection, const Value& id);
/// Those whose name or description holds the call's `query`.
std::vector<Value> search_listed(const Viewer& viewer, const Collection& collection, const Value& args);

std::vector<Value> issues_with(const World& world, const Value& record, std::string_view slot);
/// The same for all of a project's components or versions at once, by their ids.
using IssuesById = std::map<std::string, std::vector<Value>>;
IssuesById issues_by(const World& world, const Value& project_id, std::string_view slot);
/// Takes the record off these issues, and puts on another of its project if `heir_id` is not null.
void replace_on_issues(const Editor& editor, const std::vector<Value>& issues, std::string_view slot,
                       const Value& record, const Value& heir_id);
/// The id of the record that a call names to take another's place, or null if it names none.
Value heir_of(const Viewer& viewer, const Collection& collection, const Value& record, const Value& id);

}  // namespace sandlot::jira
