#include "services/openapi/list/compare.hpp"

#include <algorithm>
#include <charconv>
#include <cmath>
#include <limits>

#include "base/text.hpp"
#include "base/time.hpp"
#include "base/utf8.hpp"

namespace sandlot::openapi::list {
namespace {

constexpr std::size_t date_length = 10;
/// Cursors carry sort keys, and must fit in a URL.
constexpr std::size_t max_key_length = 200;

int three_way(const auto& left, const auto& right) { return left < right ? -1 : right < left ? 1 : 0; }

/// Wide enough for every 64-bit id.
std::optional<long double> number_of(const Value& value) {
  if (value.is_integer()) return value.integer();
  if (value.is_number()) return value.number();
  const std::string_view text = value.text();
  const char* end = text.data() + text.size();
  std::uint64_t whole = 0;
  if (const auto read = std::from_chars(text.data(), end, whole); read.ec == std::errc() && read.ptr == end)
    return whole;
  double number = 0;
  const auto read = std::from_chars(text.data(), end, number);
  return read.ec == std::errc() && read.ptr == end && std::isfinite(number) ? std::optional<long double>(number)
                                                                            : std::nullopt;
}

/// Clients also leave out the zone, or send its "+" unescaped, which makes it a space.
std::optional<Time> time_of(const Value& value) {
  const std::string_view text = value.text();
  if (text.size() < date_length || text[4] != '-') return std::nullopt;
  if (const auto time = parse_time(text)) return time;
  std::string mended(text);
  const auto sign = mended.find_last_of(" +-");
  if (sign <= date_length) return parse_time(mended + (mended.size() == date_length + 6 ? ":00Z" : "Z"));
  if (mended[sign] == ' ') mended[sign] = '+';
  if (mended.size() - sign == 5) mended.insert(sign + 3, 1, ':');
  return parse_time(mended);
}

/// Seconds since 1970, or milliseconds where seconds would lie thousands of years ahead.
std::optional<Time> epoch_time_of(const Value& value) {
  const auto number = number_of(value);
  if (!number || std::abs(*number) > 1e15L) return std::nullopt;
  return from_unix_micros(static_cast<std::int64_t>(*number * (std::abs(*number) > 1e11L ? 1e3L : 1e6L)));
}

}  // namespace

std::string text_of(const Value& value) {
  if (value.is_bool()) return value.is_true() ? "true" : "false";
  return value.is_number() ? value.number_text() : value.string();
}

std::optional<std::int64_t> whole_number(const Value& value) {
  const auto number = number_of(value);
  if (!number || *number != std::floor(*number)) return std::nullopt;
  using Limits = std::numeric_limits<std::int64_t>;
  if (*number >= Limits::max()) return Limits::max();
  return *number <= Limits::min() ? Limits::min() : static_cast<std::int64_t>(*number);
}

std::optional<int> compare(const Value& held, const Value& bound) {
  auto left = time_of(held);
  auto right = time_of(bound);
  if (left || right) {
    if (!left) left = epoch_time_of(held);
    if (!right) right = epoch_time_of(bound);
    if (!left || !right) return std::nullopt;
    const auto is_date = [](const Value& value) {
      return value.text().size() == date_length && value.text()[4] == '-';
    };
    if (!is_date(held) && !is_date(bound)) return three_way(*left, *right);
    return three_way(std::chrono::floor<std::chrono::days>(*left), std::chrono::floor<std::chrono::days>(*right));
  }
  const auto held_number = number_of(held);
  const auto bound_number = number_of(bound);
  if (held_number && bound_number) return three_way(*held_number, *bound_number);
  return held.is_string() && bound.is_string() ? std::optional(three_way(held.text(), bound.text())) : std::nullopt;
}

Value sort_key(const Value& value) {
  if (value.is_object()) return sort_key(value.find("name") != nullptr ? value["name"] : value["id"]);
  if (!value.is_string()) return value.is_list() ? Value() : value;
  if (const auto time = time_of(value)) return unix_micros(*time);
  const auto number = number_of(value);
  if (!number) return to_lower(utf8::prefix(value.text(), max_key_length));
  return std::abs(*number) < 9e18L && *number == std::floor(*number) ? Value(static_cast<std::int64_t>(*number))
                                                                     : Value::from_double(static_cast<double>(*number));
}

int compare_keys(const Value& left, const Value& right) {
  if (left.kind() != right.kind()) return three_way(left.kind(), right.kind());
  if (left.is_number()) return three_way(*number_of(left), *number_of(right));
  return left.is_bool() ? three_way(left.is_true(), right.is_true()) : three_way(left.text(), right.text());
}

}  // namespace sandlot::openapi::list
