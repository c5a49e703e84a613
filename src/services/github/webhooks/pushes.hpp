#pragma once

#include <string_view>

#include "world/transaction.hpp"

namespace sandlot::github {

/// The event "push". Its `commits` and `head_commit` name every file that they changed, so they are made from these ids
/// only if an app listens. `head` is empty for a deleted ref.
void announce_commits(Transaction& tx, const Value& repository, std::string_view sender, const Value& members,
                      const Value& commit_ids, std::string_view head);

}  // namespace sandlot::github
