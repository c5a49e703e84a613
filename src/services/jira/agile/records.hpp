#pragma once

#include <vector>

#include "services/jira/request.hpp"

/// Boards and sprints. Unlike the rest of Jira's, their ids are numbers, from 1.
namespace sandlot::jira {

/// Both are by `id_key`.
const Collection& boards();
const Collection& sprints();

/// A board is seen by whoever may use its filter and browse its project, and a sprint by whoever sees its board.
bool sees_board(const Viewer& viewer, const Value& board);
bool sees_sprint(const Viewer& viewer, const Value& sprint);
std::vector<Value> visible_sprints(const Viewer& viewer);
/// These refuse one that the viewer cannot see, as if there were none.
Value visible_board(const Viewer& viewer, const Value& id);
Value visible_sprint(const Viewer& viewer, const Value& id);

/// `project` may be null, for a user's own board.
Value add_board(Transaction& tx, const Value& name, const Value& type, const Value& filter, const Value& project);
/// A future sprint that is not yet stored.
Value new_sprint(Transaction& tx, const Value& board);
Value store_sprint(Transaction& tx, const Value& sprint);

/// Every sprint that an issue has been in to the end, and the one that it is in. A sub-task has its parent's.
Value sprint_ids_of(const World& world, const Value& issue);
/// The active or future sprint among these, or null.
Value open_sprint_among(const World& world, const Value& sprint_ids);
/// An issue's `sprint_ids` once it has moved to a sprint, or for null, to the backlog.
Value sprint_ids_after_move(const World& world, const Value& issue, const Value& sprint);

/// The address of a path below /rest/agile/1.0.
std::string agile_url(std::string_view path);
Value show_sprint(const Value& sprint);

}  // namespace sandlot::jira
