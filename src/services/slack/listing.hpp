#pragma once

#include <algorithm>
#include <cstdint>
#include <span>
#include <string>
#include <string_view>

#include "value/value.hpp"

/// Paging by position, for the methods that tell how many items there are.
namespace sandlot::slack {

/// One page of a list of `total` items.
struct Slice {
  std::int64_t total = 0;
  std::int64_t count = 1;  ///< Of a full page
  std::int64_t first = 0;  ///< From 0. It may lie past the end

  std::int64_t end() const { return std::min(first + count, total); }
  std::int64_t page() const { return (first / count) + 1; }
  std::int64_t pages() const { return (total + count - 1) / count; }
  /// Where the next page starts, for a cursor. Empty on the last.
  std::string next_position() const;
  /// `{count, total, page, pages}`
  Value paging() const;

  template <typename Item>
  std::span<const Item> of(std::span<const Item> all) const {
    return all.first(static_cast<std::size_t>(end())).subspan(static_cast<std::size_t>(std::min(first, total)));
  }
};

/// By `count` and `page`.
Slice numbered_slice(const Value& args, std::int64_t total);

/// Whether the call gives `limit` or `cursor`.
bool pages_by_cursor(const Value& args);

/// By `limit` and `cursor` if either is given, and otherwise by `count` and `page`.
Slice requested_slice(const Value& args, std::string_view cursor_kind, std::int64_t total);

/// The reply with the requested slice of the items under `key`. An empty list has one page.
Value listing_reply(const Value& args, std::string_view key, std::span<const Value> items);

}  // namespace sandlot::slack
