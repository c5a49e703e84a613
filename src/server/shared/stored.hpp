#pragma once

#include <cstdint>
#include <string>
#include <string_view>

#include "world/entry_reader.hpp"

/// What all that is stored in Redis has in common. It is JSON, and that which is written once is compressed.
namespace sandlot::server::shared {

/// Of a start, a birth with the records that follow it, and a checkpoint.
inline constexpr std::int64_t format_version = 1;

/// Throws Unavailable: after an upgrade of some replicas, another may well serve the world.
[[noreturn]] void refuse_stored(std::string_view cause);

Value parse_stored(std::string_view json);

/// `json` is an object with a `version`.
std::string pack(std::string_view json);
Value unpack(std::string_view packed);

/// Appends a JSON list of the world's entries after `seq`.
void append_entries(std::string& out, const World& world, std::int64_t seq);
World replay_entries(const EntryReader& reader, World world, const Value& entries);

/// Whether `later` is `earlier`, with or without more entries.
bool descends_from(const World& later, const World& earlier);

}  // namespace sandlot::server::shared
