#include "server/shared/stored.hpp"

#include <fmt/core.h>
#include <zlib.h>

#include <algorithm>
#include <new>
#include <utility>

#include "base/text.hpp"
#include "base/unavailable.hpp"
#include "history/run_store.hpp"
#include "value/json.hpp"
#include "world/archive.hpp"

namespace sandlot::server::shared {
namespace {

/// No stream of zlib's grows by more.
constexpr std::size_t max_expansion = 1032;

}  // namespace

void refuse_stored(std::string_view cause) {
  throw Unavailable(fmt::format("what Redis has of this world cannot be read: {}", cause));
}

Value parse_stored(std::string_view json) {
  auto parsed = parse_json(json, journal_nesting);
  if (!parsed) refuse_stored(parsed.error().message);
  return *std::move(parsed);
}

// The JSON's length in decimal, a space, and a zlib stream.
std::string pack(std::string_view json) {
  std::string packed = fmt::format("{} ", json.size());
  const std::size_t header = packed.size();
  uLongf size = compressBound(json.size());
  packed.resize(header + size);
  if (compress2(reinterpret_cast<Bytef*>(packed.data() + header), &size, reinterpret_cast<const Bytef*>(json.data()),
                json.size(), Z_BEST_SPEED) != Z_OK) {
    throw std::bad_alloc();
  }
  packed.resize(header + size);
  packed.shrink_to_fit();
  return packed;
}

Value unpack(std::string_view packed) {
  const std::size_t space = packed.find(' ');
  uLongf size = static_cast<uLongf>(parse_decimal(packed.substr(0, space)).value_or(0));
  if (space == std::string_view::npos || size > packed.size() * max_expansion) refuse_stored("it is damaged");
  packed.remove_prefix(space + 1);
  std::string json(size, '\0');
  if (uncompress(reinterpret_cast<Bytef*>(json.data()), &size, reinterpret_cast<const Bytef*>(packed.data()),
                 packed.size()) != Z_OK) {
    refuse_stored("it is damaged");
  }
  Value stored = parse_stored(json);
  if (stored["version"] != format_version) {
    refuse_stored(fmt::format("it has version {}, and this Sandlot reads version {}", to_json(stored["version"]),
                              format_version));
  }
  return stored;
}

void append_entries(std::string& out, const World& world, std::int64_t seq) {
  out += '[';
  world.for_each_entry_after(seq, [&](const Entry& entry) {
    const Value archived = archive_entry(entry);
    out += entry.seq > seq + 1 ? ",{" : "{";
    for (const auto& [key, value] : archived.members()) {
      // A member that is missing reads as null.
      if (value.is_null()) continue;
      out.append("\"").append(key.text()).append("\":");
      append_json(out, value);
      out += ',';
    }
    out.back() = '}';
  });
  out += ']';
}

World replay_entries(const EntryReader& reader, World world, const Value& entries) {
  for (const Value& entry : entries.items()) {
    auto next = reader.replay(std::move(world), entry);
    if (!next) refuse_stored(next.error().message);
    world = *std::move(next);
  }
  return world;
}

bool descends_from(const World& later, const World& earlier) {
  const std::int64_t seq = earlier.last_seq();
  return seq == 0 || (seq <= later.last_seq() && *later.journal().find(seq) == *earlier.journal().find(seq));
}

}  // namespace sandlot::server::shared
