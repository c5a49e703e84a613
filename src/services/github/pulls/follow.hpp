#pragma once

#include <string_view>

#include "world/transaction.hpp"

/// What becomes of open pull requests when their branches change.
namespace sandlot::github {

/// After a branch has moved to `sha`, which is empty if it was deleted.
void follow_branch(Transaction& tx, const Value& repository, std::string_view pusher, std::string_view branch,
                   std::string_view sha);

/// Points those that go into a branch at another, where they can go there.
void retarget_pulls(Transaction& tx, const Value& repository, std::string_view actor, std::string_view from,
                    std::string_view to);

}  // namespace sandlot::github
