#include "expr/time.hpp"

#include <absl/time/civil_time.h>
#include <absl/time/time.h>
#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <charconv>
#include <limits>

#include "base/scan.hpp"
#include "base/text.hpp"
#include "expr/wording.hpp"

namespace sandlot::expr {
namespace {

using scan::take;
using scan::take_digits;

constexpr std::int64_t earliest_second = -62'135'596'800;
constexpr std::int64_t latest_second = 253'402'300'799;
constexpr std::string_view digits = "0123456789";

struct Unit {
  std::string_view name;
  std::uint64_t nanos;
};

constexpr std::uint64_t second = nanos_per_second;
constexpr std::array<Unit, 10> units{{{"ns", 1},
                                      {"us", 1'000},
                                      {"\u00b5s", 1'000},
                                      {"\u03bcs", 1'000},
                                      {"ms", 1'000'000},
                                      {"s", second},
                                      {"m", 60 * second},
                                      {"h", 3'600 * second},
                                      {"d", 86'400 * second},
                                      {"w", 604'800 * second}}};

absl::Time to_absl(Instant instant) {
  return absl::FromUnixSeconds(instant.seconds) + absl::Nanoseconds(instant.nanos);
}

/// Removes a sign, and tells whether it was a minus.
bool take_sign(std::string_view& text) { return !take(text, "+") && take(text, "-"); }

/// Adds whole.fraction units to the total. False on overflow.
bool add_amount(std::uint64_t& total, std::string_view whole, std::string_view fraction, std::uint64_t unit) {
  std::uint64_t count = 0;
  if (!whole.empty() && std::from_chars(whole.begin(), whole.end(), count).ec != std::errc()) return false;
  std::uint64_t part = 0;
  for (std::size_t at = fraction.size(); at > 0; --at) {
    part = ((static_cast<std::uint64_t>(fraction[at - 1] - '0') * unit) + part) / 10;
  }
  return !__builtin_mul_overflow(count, unit, &count) && !__builtin_add_overflow(total, count, &total) &&
         !__builtin_add_overflow(total, part, &total);
}

std::optional<absl::TimeZone> offset_zone(std::string_view text) {
  const int sign = take_sign(text) ? -1 : 1;
  const auto hour_digits = take_digits(text);
  if (hour_digits.empty() || hour_digits.size() > 2 || !take(text, ":")) return std::nullopt;
  const auto minute_digits = take_digits(text);
  if (minute_digits.size() != 2 || !text.empty()) return std::nullopt;
  const int hours = std::stoi(std::string(hour_digits));
  const int minutes = std::stoi(std::string(minute_digits));
  if (hours > 23 || minutes > 59) return std::nullopt;
  return absl::FixedTimeZone(sign * ((hours * 60) + minutes) * 60);
}

/// Abseil would also open any path, and take "localtime" for the machine's own zone.
bool looks_like_zone_name(std::string_view name) {
  return !name.empty() && name.size() <= 64 && is_ascii_upper(name.front()) && std::ranges::all_of(name, [](char c) {
    return is_ascii_letter(c) || std::string_view("0123456789/_+-").find(c) != std::string::npos;
  });
}

std::optional<absl::TimeZone> find_zone(std::string_view name) {
  if (!looks_like_zone_name(name)) return offset_zone(name);
  absl::TimeZone zone;
  if (!absl::LoadTimeZone(std::string(name), &zone)) return std::nullopt;
  return zone;
}

}  // namespace

std::optional<Instant> make_instant(std::int64_t seconds, std::int64_t nanos) {
  const std::int64_t borrowed = nanos % nanos_per_second < 0 ? 1 : 0;
  if (__builtin_add_overflow(seconds, (nanos / nanos_per_second) - borrowed, &seconds)) return std::nullopt;
  if (seconds < earliest_second || seconds > latest_second) return std::nullopt;
  return Instant{.seconds = seconds,
                 .nanos = static_cast<std::int32_t>((nanos % nanos_per_second) + (borrowed * nanos_per_second))};
}

Result<Instant> parse_instant(std::string_view text) {
  absl::Time time;
  if (text.find_first_of(digits) != 0 || text.find('\0') != std::string_view::npos ||
      !absl::ParseTime(absl::RFC3339_full, std::string(text), &time, nullptr)) {
    return Error{fmt::format(R"({} is not a timestamp such as "2026-01-05T09:00:00Z")", quote(text))};
  }
  const auto seconds = absl::ToUnixSeconds(time);
  const auto instant = make_instant(seconds, absl::ToInt64Nanoseconds(time - absl::FromUnixSeconds(seconds)));
  if (!instant) return Error{fmt::format("{} is out of range: timestamps cover the years 1 to 9999", quote(text))};
  return *instant;
}

std::string format_instant(Instant instant) {
  return absl::FormatTime("%E4Y-%m-%dT%H:%M:%E*SZ", to_absl(instant), absl::UTCTimeZone());
}

Result<std::int64_t> parse_nanos(std::string_view text) {
  std::string_view rest = text;
  const bool negative = take_sign(rest);
  if (rest == "0") return 0;
  const std::uint64_t limit = std::uint64_t{std::numeric_limits<std::int64_t>::max()} + (negative ? 1 : 0);
  std::uint64_t total = 0;
  for (bool first = true; first || !rest.empty(); first = false) {
    const auto whole = take_digits(rest);
    const auto fraction = take(rest, ".") ? take_digits(rest) : std::string_view();
    const std::string_view name = rest.substr(0, rest.find_first_of(".0123456789"));
    rest.remove_prefix(name.size());
    const auto* unit = std::ranges::find(units, name, &Unit::name);
    if (unit == units.end() || (whole.empty() && fraction.empty())) {
      return Error{fmt::format(R"({} is not a duration such as "90s", "1h30m" or "7d")", quote(text))};
    }
    if (!add_amount(total, whole, fraction, unit->nanos) || total > limit) {
      return Error{fmt::format("{} is out of range: durations cover 292 years", quote(text))};
    }
  }
  return static_cast<std::int64_t>(negative ? 0 - total : total);
}

std::string format_nanos(std::int64_t nanos) {
  const auto magnitude = nanos < 0 ? 0 - static_cast<std::uint64_t>(nanos) : static_cast<std::uint64_t>(nanos);
  auto text = fmt::format("{}{}.{:09}", nanos < 0 ? "-" : "", magnitude / second, magnitude % second);
  text.erase(text.find_last_not_of('0') + 1);
  if (text.ends_with('.')) text.pop_back();
  return text + "s";
}

Result<CivilTime> civil_time(Instant instant, std::string_view zone) {
  const auto found = find_zone(zone);
  if (!found) return Error{fmt::format(R"({} is not a time zone such as "Europe/Paris" or "-08:00")", quote(zone))};
  const auto civil = absl::ToCivilSecond(to_absl(instant), *found);
  return CivilTime{.year = civil.year(),
                   .month = civil.month() - 1,
                   .date = civil.day(),
                   .day_of_month = civil.day() - 1,
                   .day_of_year = absl::GetYearDay(civil) - 1,
                   .day_of_week = (static_cast<int>(absl::GetWeekday(civil)) + 1) % 7,
                   .hours = civil.hour(),
                   .minutes = civil.minute(),
                   .seconds = civil.second(),
                   .milliseconds = instant.nanos / 1'000'000};
}

}  // namespace sandlot::expr
