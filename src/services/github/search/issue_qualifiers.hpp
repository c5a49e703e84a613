#pragma once

#include <cstdint>
#include <string_view>

#include "services/github/search/query.hpp"

namespace sandlot::github::search {

/// What a qualifier asks of an issue's or pull request's record; empty if GitHub has no such qualifier. The test refers
/// to the context.
Test issue_qualifier(const Context& context, const Term& term);

/// Of "comments", "interactions", "reactions", or one kind of them as in "reactions-heart".
std::int64_t count_of(const World& world, const Value& issue, std::string_view what);

}  // namespace sandlot::github::search
