#include "services/openapi/list/sequence.hpp"

#include <algorithm>
#include <utility>

#include "services/openapi/list/compare.hpp"

namespace sandlot::openapi::list {
namespace {

/// The positions, among all the records, of the first candidate and of what follows the last.
std::pair<std::int64_t, std::int64_t> extent_of(const Candidates& candidates) {
  const auto position = [&](std::string_view key) {
    return static_cast<std::int64_t>(candidates.records.count_below(key));
  };
  return {position(candidates.prefix), position(candidates.prefix + '\xff')};
}

}  // namespace

/// `from` is left out; an empty one is the start.
void Sequence::walk_keys(std::string_view from, bool downwards, const auto& visit) const {
  const std::string start = !from.empty() ? std::string(from) : candidates_.prefix + (downwards ? "\xff" : "");
  const auto step = [&](const Value& key, const Value& record) {
    return key.text().starts_with(candidates_.prefix) && (key.text() == from || visit(key, record));
  };
  if (downwards) {
    candidates_.records.descend(std::string_view(start), step);
  } else {
    candidates_.records.ascend(std::string_view(start), step);
  }
}

Sequence::Sequence(const Candidates& candidates, const Matcher& matcher, const Order& order)
    : candidates_(candidates), matcher_(matcher), order_(order) {
  if (order.keys.empty()) return;
  walk_keys({}, false, [&](const Value& key, const Value& record) {
    if (matcher.accepts(record)) sorted_.push_back({position_of(key.text(), record), record});
    return true;
  });
  std::ranges::sort(sorted_,
                    [&](const Row& left, const Row& right) { return precedes(left.position, right.position); });
  size_ = std::ssize(sorted_);
}

Position Sequence::position_of(std::string_view key, const Value& record) const {
  Position position{std::string(key)};
  for (const Order::Key& each : order_.keys) {
    const auto values = values_of(record, each.field);
    position.sort_keys.push_back(values.empty() ? Value() : sort_key(*values.front()));
  }
  return position;
}

bool Sequence::precedes(const Position& left, const Position& right) const {
  for (std::size_t at = 0; at < order_.keys.size(); ++at) {
    const int order = compare_keys(left.sort_keys[at], right.sort_keys[at]);
    if (order != 0) return (order < 0) != order_.keys[at].descends;
  }
  return order_.newest_first ? right.key < left.key : left.key < right.key;
}

std::int64_t Sequence::walk(const std::optional<Position>& from, bool backwards,
                            const std::function<bool(const Row&)>& visit, std::int64_t to_skip) const {
  std::int64_t skipped = 0;
  const auto skips = [&] {
    if (skipped >= to_skip) return false;
    ++skipped;
    return true;
  };
  if (order_.keys.empty()) {
    const bool accepts_all = matcher_.accepts_all();
    const bool downwards = backwards != order_.newest_first;
    std::string_view start = from ? from->key : std::string_view();
    if (accepts_all && !from && to_skip > 0) {
      const auto [first, end] = extent_of(candidates_);
      skipped = std::min(to_skip, end - first);
      if (skipped == 0) return 0;
      const std::int64_t last_skipped = downwards ? end - skipped : first + skipped - 1;
      start = candidates_.records.key_at(static_cast<std::size_t>(last_skipped))->text();
    }
    walk_keys(start, downwards, [&](const Value& key, const Value& record) {
      return !(accepts_all || matcher_.accepts(record)) || skips() || visit({{key.string()}, record});
    });
    return skipped;
  }
  const auto order = [&](const Position& left, const Position& right) { return precedes(left, right); };
  if (backwards) {
    auto at = from ? std::ranges::lower_bound(sorted_, *from, order, &Row::position) : sorted_.end();
    while (at != sorted_.begin() && (skips() || visit(*(at - 1)))) --at;
  } else {
    auto at = from ? std::ranges::upper_bound(sorted_, *from, order, &Row::position) : sorted_.begin();
    while (at != sorted_.end() && (skips() || visit(*at))) ++at;
  }
  return skipped;
}

std::int64_t Sequence::size() const {
  if (size_) return *size_;
  if (matcher_.accepts_all()) {
    const auto [first, end] = extent_of(candidates_);
    return end - first;
  }
  std::int64_t count = 0;
  walk_keys({}, false, [&](const Value&, const Value& record) {
    count += matcher_.accepts(record) ? 1 : 0;
    return true;
  });
  return *(size_ = count);
}

std::optional<Position> Sequence::find(std::string_view id_field, const Value& id) const {
  if (const auto found = candidates_.find_by_id ? candidates_.find_by_id(id) : std::nullopt) {
    return position_of(found->key.text(), found->value);
  }
  // Ids that count upwards say where any number would stand: `since=0` starts at the beginning.
  const auto number = whole_number(id);
  if (!number || !order_.keys.empty()) return std::nullopt;
  Position below{candidates_.prefix + '\x01'};
  bool ids_are_numbers = true;
  walk_keys({}, false, [&](const Value& key, const Value& record) {
    const auto own = whole_number(record[id_field]);
    if (own && *own < *number) below.key = key.string() + '\x01';
    return ids_are_numbers = own.has_value();
  });
  return ids_are_numbers ? std::optional(below) : std::nullopt;
}

}  // namespace sandlot::openapi::list
