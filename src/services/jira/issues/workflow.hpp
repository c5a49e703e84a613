#pragma once

#include <vector>

#include "services/jira/request.hpp"

/// A workflow is `{statuses, transitions}`, and starts in its first status. A transition has `id`, `name` and `to`, and
/// may have `from` (statuses), `fields` and `required` (ids), `resolution`, and `only` (roles and account ids).
namespace sandlot::jira {

inline constexpr const char* default_workflow_name = "default";
const Value& default_workflow();
Value workflow_of(const World& world, const Value& project);

/// Those that the viewer can make from the issue's status.
std::vector<Value> open_transitions(const Viewer& viewer, const Value& issue);
Value show_transition(const Viewer& viewer, const Value& issue, const Value& transition, bool with_fields = false);
/// `sent` is the body of doTransition.
void make_transition(const Editor& editor, const Value& issue, const Value& sent);
/// A copy of the issue in a status, resolved or not as that status demands.
Value in_status(const Editor& editor, const Value& issue, const Value& status_name);

}  // namespace sandlot::jira
