#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "world/collection.hpp"

namespace sandlot {

/// Keys from `low` to `high`, both included. By default, every key that is valid UTF-8.
struct KeyRange {
  std::string low;
  std::string high = "\xff";

  static KeyRange starting_with(std::string_view prefix) { return {std::string(prefix), std::string(prefix) + "\xff"}; }
};

struct PageQuery {
  enum class Order : std::uint8_t { ascending, descending };

  KeyRange keys;
  std::size_t limit = SIZE_MAX;
  Order order = Order::ascending;
  std::function<bool(const Value& record)> wanted;  ///< Every record, if empty
};

struct Page {
  std::vector<Value> records;
  std::string next_key;  ///< Of the first record of the next page; empty if this is the last
};

/// Costs O(log n) and a step for each record that it passes. Pages that resume at `next_key` neither repeat nor skip a
/// record, whatever was written in between.
Page read_page(const Records& records, const PageQuery& query);
/// The records whose keys start so, in order.
std::vector<Value> records_under(const Records& records, std::string_view prefix = {});

/// An opaque cursor that holds a position in one kind of listing. Empty for an empty position.
std::string encode_cursor(std::string_view kind, std::string_view position);
/// The position, unless the cursor is malformed or of another kind.
std::optional<std::string> decode_cursor(std::string_view kind, std::string_view cursor);

}  // namespace sandlot
