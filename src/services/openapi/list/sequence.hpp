#pragma once

#include <functional>

#include "services/openapi/list/match.hpp"
#include "services/openapi/list/order.hpp"

namespace sandlot::openapi::list {

/// A place in an order. It outlives the record that it was taken from, so writes between two pages shift nothing.
struct Position {
  std::string key;
  std::vector<Value> sort_keys;
};

struct Row {
  Position position;
  Value record;
};

/// The records that a request's filters accept, in its order. Unless they are sorted by a field, a walk costs only the
/// records that it passes; without a filter, not even those that it skips.
class Sequence {
 public:
  Sequence(const Candidates& candidates, const Matcher& matcher, const Order& order);

  /// Visits the rows beyond `from`, or from the start (the end, if `backwards`), for as long as `visit` returns true.
  /// The first `to_skip` of them are only counted. Returns how many those were.
  std::int64_t walk(const std::optional<Position>& from, bool backwards, const std::function<bool(const Row&)>& visit,
                    std::int64_t to_skip = 0) const;
  std::int64_t size() const;
  bool precedes(const Position& left, const Position& right) const;

  /// Of the record with this id, whether or not the filters accept it, and also if it has been removed.
  std::optional<Position> find(std::string_view id_field, const Value& id) const;

 private:
  void walk_keys(std::string_view from, bool downwards, const auto& visit) const;
  Position position_of(std::string_view key, const Value& record) const;

  const Candidates& candidates_;
  const Matcher& matcher_;
  const Order& order_;
  std::vector<Row> sorted_;
  mutable std::optional<std::int64_t> size_;
};

}  // namespace sandlot::openapi::list
