#pragma once

#include <cstdint>

#include "value/document.hpp"
#include "world/world.hpp"

/// Pages of a world's records and journal, for readers that cannot take all of a large one. Both throw InvalidInput.
namespace sandlot::server {

inline constexpr std::int64_t default_search_limit = 100;
inline constexpr std::int64_t max_search_limit = 10'000;

/// Answers `{collection, where, text, fields, skip, limit}` with `{total, records}`, the newest first.
Value search_records(const World& world, const Node& query);

/// Answers `{text, by_agent, ok, before, limit}` with `{calls, more}`: entries in brief, the newest first.
Value search_calls(const World& world, const Node& query);

}  // namespace sandlot::server
