#pragma once

#include <functional>

#include "world/transaction.hpp"

/// Keeps `visible_to` true when what it was worked out from changes. Checks see these writes as the caller's.
namespace sandlot::jira {

/// The addresses of the active users who pass a test, in order.
Value emails_of_all(const World& world, const std::function<bool(const Value& user)>& passes_test);
Value audience_of_board(const World& world, const Value& board);

/// After a user joins or leaves a group.
void refresh_audiences(Transaction& tx);
/// After a filter is saved or deleted, for the boards that use it and their sprints.
void refresh_board_audiences(Transaction& tx, const Value& filter_id);
/// After a board is deleted, whose sprints are then open to their project.
void refresh_sprint_audiences(Transaction& tx);

}  // namespace sandlot::jira
