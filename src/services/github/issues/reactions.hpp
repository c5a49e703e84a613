#pragma once

#include <cstdint>
#include <string_view>

#include "world/transaction.hpp"

/// A `subject` is "issue", "comment" or "review_comment".
namespace sandlot::github {

/// The counts by emoji. `url` is the subject's.
Value show_reactions(const World& world, std::string_view subject, std::int64_t id, std::string_view url);
/// For a subject that is being deleted.
void erase_reactions(Transaction& tx, std::string_view subject, std::int64_t id);

}  // namespace sandlot::github
