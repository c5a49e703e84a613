#pragma once

#include <cstdint>
#include <limits>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "value/document.hpp"
#include "world/world.hpp"

namespace sandlot::ledger {

/// No amount is larger, and nor is all that is spent and held in one currency. So no sum can overflow.
inline constexpr std::int64_t largest_amount = std::numeric_limits<std::int64_t>::max();

struct Money {
  std::int64_t minor = 0;
  std::string currency;
};

std::vector<std::string> iso_currencies();
std::optional<std::int64_t> iso_exponent(std::string_view currency);
std::vector<std::string> currencies_of(const World& world);

/// The `amount` and `currency` of a record.
Money money_of(const Value& record);
/// `{minor, currency}`.
Value to_value(const Money& money);
/// "1234.50 USD".
std::string format_money(const World& world, const Money& money);

/// Reads "1234.50 USD" in one of the world's currencies, exactly. Throws InvalidInput.
Money parse_money(const World& world, const Node& node);
/// The same in a file, where it may also be "1,250.00 USD" or "1.250,00 EUR".
Money parse_written_money(const World& world, const Node& node);
/// An amount above zero from a request, as `{minor, currency}` or as text. Throws a Refusal.
Money read_amount(const World& world, const Value& sent);

}  // namespace sandlot::ledger
