#include "base/time.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <charconv>

#include "base/scan.hpp"

namespace sandlot {
namespace {

namespace chrono = std::chrono;
using scan::take;
using scan::take_digits;

struct Unit {
  std::string_view name;
  Duration length;
};

constexpr Unit week{"w", chrono::weeks{1}};
constexpr Unit day{"d", chrono::days{1}};
constexpr Unit hour{"h", chrono::hours{1}};
constexpr Unit minute{"m", chrono::minutes{1}};
constexpr Unit second{"s", chrono::seconds{1}};
constexpr Unit millisecond{"ms", chrono::milliseconds{1}};
constexpr Duration longest_duration = chrono::years{200};

/// `unit` times 0.`digits`, rounded down.
Duration fraction_of(Duration unit, std::string_view digits) {
  Duration fraction{};
  for (; !digits.empty(); digits.remove_suffix(1)) fraction = (fraction + unit * (digits.back() - '0')) / 10;
  return fraction;
}

/// Reads one number and its unit.
std::optional<Duration> take_term(std::string_view& text) {
  const auto whole = take_digits(text);
  std::string_view fraction;
  if (take(text, ".")) {
    fraction = take_digits(text);
    if (fraction.empty()) return std::nullopt;
  }
  std::int64_t count = 0;
  if (std::from_chars(whole.data(), whole.data() + whole.size(), count).ec != std::errc()) return std::nullopt;
  for (const Unit& unit : {millisecond, second, minute, hour, day, week}) {
    if (!text.starts_with(unit.name)) continue;
    if (count > longest_duration / unit.length) return std::nullopt;
    text.remove_prefix(unit.name.size());
    return unit.length * count + fraction_of(unit.length, fraction);
  }
  return std::nullopt;
}

/// ".25" for a quarter of a unit that is a power of ten; nothing for none of it.
std::string format_fraction(Duration part, Duration unit) {
  std::string text = part == Duration::zero() ? "" : ".";
  for (; part != Duration::zero(); part %= unit) {
    part *= 10;
    text += static_cast<char>('0' + (part / unit));
  }
  return text;
}

/// Reads exactly `width` digits that spell at most `max`.
std::optional<int> take_field(std::string_view& text, std::size_t width, int max) {
  const auto digits = take_digits(text);
  if (digits.size() != width) return std::nullopt;
  int number = 0;
  for (const char digit : digits) number = (number * 10) + (digit - '0');
  return number <= max ? std::optional(number) : std::nullopt;
}

std::optional<chrono::sys_days> take_date(std::string_view& text) {
  const auto year = take_field(text, 4, 9999);
  const auto month = take(text, "-") ? take_field(text, 2, 12) : std::nullopt;
  const auto day_of_month = take(text, "-") ? take_field(text, 2, 31) : std::nullopt;
  if (!year || !month || !day_of_month) return std::nullopt;
  const auto date = chrono::year{*year} / *month / *day_of_month;
  return date.ok() ? std::optional<chrono::sys_days>(date) : std::nullopt;
}

std::optional<Duration> take_hours_and_minutes(std::string_view& text) {
  const auto hours = take_field(text, 2, 23);
  const auto minutes = take(text, ":") ? take_field(text, 2, 59) : std::nullopt;
  if (!hours || !minutes) return std::nullopt;
  return chrono::hours{*hours} + chrono::minutes{*minutes};
}

std::optional<Duration> take_time_of_day(std::string_view& text) {
  const auto minutes = take_hours_and_minutes(text);
  const auto seconds = take(text, ":") ? take_field(text, 2, 60) : std::nullopt;  // 60 is a leap second
  if (!minutes || !seconds) return std::nullopt;
  const auto fraction = take(text, ".") ? take_digits(text) : "0";
  if (fraction.empty()) return std::nullopt;
  return *minutes + chrono::seconds{*seconds} + fraction_of(second.length, fraction);
}

std::optional<Duration> take_offset(std::string_view& text) {
  if (take(text, "Zz")) return Duration::zero();
  const bool behind = text.starts_with('-');
  const auto offset = take(text, "+-") ? take_hours_and_minutes(text) : std::nullopt;
  return offset && behind ? -*offset : offset;
}

}  // namespace

std::optional<Duration> parse_duration(std::string_view text) {
  if (text.empty()) return std::nullopt;
  Duration total{};
  if (text == "0") return total;
  while (!text.empty()) {
    const auto term = take_term(text);
    if (!term || total + *term > longest_duration) return std::nullopt;
    total += *term;
  }
  return total;
}

std::string format_duration(Duration duration) {
  if (duration == Duration::zero()) return "0s";
  if (duration < Duration::zero()) return "-" + format_duration(-std::max(duration, -Duration::max()));
  std::string text;
  for (const Unit& unit : {day, hour, minute}) {
    if (duration >= unit.length) text += fmt::format("{}{}", duration / unit.length, unit.name);
    duration %= unit.length;
  }
  if (duration == Duration::zero()) return text;
  const Unit& unit = duration < second.length ? millisecond : second;
  return fmt::format("{}{}{}{}", text, duration / unit.length, format_fraction(duration % unit.length, unit.length),
                     unit.name);
}

std::optional<Time> parse_time(std::string_view text) {
  const auto date = take_date(text);
  if (!date) return std::nullopt;
  if (text.empty()) return Time{*date};
  if (!take(text, "Tt ")) return std::nullopt;
  const auto time_of_day = take_time_of_day(text);
  const auto offset = take_offset(text);
  if (!time_of_day || !offset || !text.empty()) return std::nullopt;
  return *date + *time_of_day - *offset;
}

std::string format_time(Time time) {
  const auto midnight = chrono::floor<chrono::days>(time);
  const chrono::year_month_day date{midnight};
  const chrono::hh_mm_ss clock{time - midnight};
  // Every record and entry has a time, and a format string would cost five times as much.
  const int year = static_cast<int>(date.year());
  std::string text = year >= 1000 ? std::to_string(year) : fmt::format("{:04}", year);
  text.reserve(sizeof "2026-01-05T09:00:00.000001Z");
  const auto add = [&](char before, auto number) {
    const std::array piece{before, static_cast<char>('0' + (number / 10)), static_cast<char>('0' + (number % 10))};
    text.append(piece.data(), piece.size());
  };
  add('-', static_cast<unsigned>(date.month()));
  add('-', static_cast<unsigned>(date.day()));
  add('T', clock.hours().count());
  add(':', clock.minutes().count());
  add(':', clock.seconds().count());
  text += format_fraction(clock.subseconds(), second.length);
  text += 'Z';
  return text;
}

Time wall_clock() { return chrono::floor<Duration>(chrono::system_clock::now()); }

}  // namespace sandlot
