#pragma once

#include <cstdint>
#include <string>
#include <string_view>

#include "value/document.hpp"
#include "world/transaction.hpp"

/// What an agent has spent, or a payee has had, since any moment, in O(log n) lookups and whatever the policy was then.
///
/// Each series keeps its running sum and count under the time of every charge, so two lookups give a window's gross.
/// What comes back later (a void, a refund, a decline) belongs to the time of its charge. It goes into a sparse Fenwick
/// tree over the charges' numbers, which sums from any number upwards.
namespace sandlot::ledger {

struct Tally {
  std::int64_t sum = 0;
  std::int64_t count = 0;
};

struct Window {
  enum class Kind : std::uint8_t { day, week, month, quarter, year, ever, rolling };

  Kind kind = Kind::ever;
  Duration length{};  ///< If it is rolling
};

/// A duration, or the name of a calendar period. Throws InvalidInput.
Window parse_window(const Node& node);
/// Throws InvalidInput for anything but an IANA name.
std::string parse_timezone(const Node& node);
/// The first moment that counts.
Time start_of(const Window& window, Time now, const std::string& timezone);

enum class Series : std::uint8_t { agent, payee };

Tally tally_since(const World& world, Series series, std::string_view name, std::string_view currency, Time start);

/// Counts a record's `amount` for its `agent` and its `payee`. No earlier charge may be later than `at`.
void charge(Transaction& tx, const Value& deal, Time at);
/// Takes back some of what was charged `at`.
void release(Transaction& tx, const Value& deal, Time at, Tally part);

}  // namespace sandlot::ledger
