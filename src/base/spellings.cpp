#include "base/spellings.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <utility>

#include "base/scan.hpp"
#include "base/text.hpp"

namespace sandlot::spellings {
namespace {

using scan::take;
using scan::take_digits;

constexpr auto none = std::string_view::npos;

bool is_digits(std::string_view text) { return !text.empty() && std::ranges::all_of(text, is_ascii_digit); }

std::string_view take_run(std::string_view& text, std::string_view characters) {
  const std::string_view run = text.substr(0, text.find_first_not_of(characters));
  text.remove_prefix(run.size());
  return run;
}

std::string_view take_word(std::string_view& text) { return take_run(text, "abcdefghijklmnopqrstuvwxyz"); }

/// In lower case, with an ordinary space for each of those that Windows puts into numbers and times.
std::string plain(std::string_view text) {
  std::string spaced = to_lower(text);
  for (const std::string_view space : {"\u00A0", "\u2009", "\u202F"}) spaced = replace_all(spaced, space, " ");
  return std::string(trim(spaced));
}

// Numbers

/// The digits, if they are alone or grouped by thousands, or as in India.
std::optional<std::string> ungrouped(std::string_view whole) {
  const std::size_t first = whole.find_first_not_of("0123456789");
  if (first == none) return std::string(whole);
  if (first == 0 || first > 3 || whole.front() == '0') return {};
  const auto groups = split(whole, whole[first]);
  std::string digits(groups.front());
  for (std::size_t at = 1; at < groups.size(); ++at) {
    const bool is_lakh = whole[first] == ',' && first < 3 && at + 1 < groups.size() && groups[at].size() == 2;
    if (!is_digits(groups[at]) || (groups[at].size() != 3 && !is_lakh)) return {};
    digits += groups[at];
  }
  return digits;
}

std::optional<std::string> with_decimal_mark(std::string_view digits, char mark) {
  const std::size_t at = digits.find(mark);
  const std::string_view fraction = at == none ? "" : digits.substr(at + 1);
  auto whole = ungrouped(digits.substr(0, at));
  if (!whole || digits.empty() || (at != none && !is_digits(fraction))) return {};
  whole->erase(0, whole->find_first_not_of('0'));
  return fmt::format("{}{}{}", whole->empty() ? "0" : *whole, at == none ? "" : ".", fraction);
}

/// What a number is if its decimal mark is a point, and if it is a comma.
struct Readings {
  std::optional<std::string> point;
  std::optional<std::string> comma;
};

Readings readings_of(std::string_view text) {
  const std::string spelt = replace_all(replace_all(replace_all(plain(text), "\u2212", "-"), "\u2019", " "), "'", " ");
  std::string_view rest = spelt;
  const bool in_brackets = rest.starts_with('(') && rest.ends_with(')');
  const bool is_negative = in_brackets || rest.starts_with('-') || rest.ends_with('-');
  const bool starts_with_sign = take(rest, in_brackets ? "(" : "+-");
  if (in_brackets || (is_negative && !starts_with_sign)) rest.remove_suffix(1);
  const std::string_view digits = take_run(rest, "0123456789., ");
  constexpr std::size_t max_exponent_digits = 9;  // As many as the reader of JSON takes
  const std::string_view exponent = rest;
  if (take(rest, "e")) take(rest, "+-");
  if (!exponent.empty() && (rest == exponent || !is_digits(rest) || rest.size() > max_exponent_digits)) return {};
  const auto reading = [&](char mark) -> std::optional<std::string> {
    const auto number = with_decimal_mark(digits, mark);
    // Nothing groups the digits before an exponent.
    if (!number || (!exponent.empty() && digits.find(mark == '.' ? ',' : '.') != none)) return {};
    return fmt::format("{}{}{}", is_negative ? "-" : "", *number, exponent);
  };
  return {reading('.'), reading(',')};
}

// Durations

constexpr std::string_view duration_advice = "write a number and a unit, such as 250ms, 30s, 1h30m or 7d";

/// Each unit as `parse_duration` has it, and its other names.
constexpr auto units = std::to_array<std::pair<std::string_view, std::string_view>>({
    {"ms", "ms msec msecs millisecond milliseconds"},
    {"s", "s sec secs second seconds"},
    {"m", "m min mins minute minutes"},
    {"h", "h hr hrs hour hours"},
    {"d", "d day days"},
    {"w", "w wk wks week weeks"},
});

Result<std::string> respell_clock(std::string_view text) {
  const auto parts = split(text, ':');
  if (parts.size() == 2) return Error{"that could be hours and minutes, or minutes and seconds: write 1h30m or 1m30s"};
  if (parts.size() != 3 || !is_digits(parts[0]) || !is_digits(parts[1])) return Error{std::string(duration_advice)};
  return fmt::format("{}h{}m{}s", parts[0], parts[1], parts[2]);
}

Result<std::string> respell_terms(std::string_view written) {
  const std::string lowered = plain(written);
  std::string_view text = lowered;
  // ISO 8601 has months before its T, and minutes after it.
  const bool is_iso = take(text, "p");
  bool m_is_month = is_iso || (trim(written).ends_with('M') && text.find_first_of("hd") == none);
  std::string terms;
  while (!text.empty()) {
    if (is_iso && take(text, "t")) m_is_month = false;
    const std::string_view digits = take_run(text, "0123456789.,");
    const bool has_comma = digits.find(',') != none;
    const auto number = respell_number(digits, has_comma ? DecimalMark::unknown : DecimalMark::point);
    if (!number) return has_comma ? number.error() : Error{std::string(duration_advice)};
    take_run(text, " ");
    const std::string_view word = is_iso ? text.substr(0, 1) : take_word(text);
    if (is_iso) text.remove_prefix(word.size());
    if (word == "m" && m_is_month) return Error{"M could be months: write minutes as 5m, and months as days"};
    if (!word.empty() && is_listed(word, "mo month months y yr yrs year years"))
      return Error{"months and years differ in length: write days, such as 30d"};
    const auto* unit = std::ranges::find_if(units, [&](const auto& each) { return is_listed(word, each.second); });
    if (word.empty() || unit == units.end()) return Error{std::string(duration_advice)};
    terms.append(*number).append(unit->first);
    take_run(text, " ,");
    if (text.starts_with("and ")) text.remove_prefix(4);
  }
  return terms;
}

// Dates

constexpr std::string_view time_advice = "write it as 2026-01-05 or 2026-01-05T09:00:00Z";

constexpr auto months = std::to_array<std::string_view>({"january", "february", "march", "april", "may", "june", "july",
                                                         "august", "september", "october", "november", "december"});
constexpr auto weekdays =
    std::to_array<std::string_view>({"monday", "tuesday", "wednesday", "thursday", "friday", "saturday", "sunday"});

/// From 1, the name that `word` is or starts; 0 for none.
std::int64_t position_among(std::span<const std::string_view> names, std::string_view word) {
  const auto found = std::ranges::find_if(names, [&](std::string_view name) { return name.starts_with(word); });
  return word.size() < 3 || found == names.end() ? 0 : found - names.begin() + 1;
}

struct WrittenDate {
  std::array<std::string_view, 3> parts;  ///< Digits, or the name of a month
  bool has_dots = false;

  std::int64_t number(std::size_t at) const { return parse_decimal(parts.at(at)).value_or(0); }
  bool starts_with_year() const { return is_digits(parts[0]) && parts[0].size() == 4; }
  bool is_all_digits() const { return std::ranges::all_of(parts, is_digits); }

  /// Of a date that ends in its year.
  DayOrder evident_order() const {
    if (!is_digits(parts[0]) || number(1) > 12) return DayOrder::month_first;
    return !is_digits(parts[1]) || number(0) > 12 ? DayOrder::day_first : DayOrder::unknown;
  }
};

std::optional<WrittenDate> take_date(std::string_view& text) {
  if (std::string_view rest = text; position_among(weekdays, take_word(rest)) > 0) {
    take_run(rest, ", ");
    text = rest;
  }
  WrittenDate date;
  for (std::size_t at = 0; at < date.parts.size(); ++at) {
    const std::string_view separator = at > 0 ? take_run(text, " -/.,") : "";
    if (at == 1) date.has_dots = separator.starts_with('.');
    std::string_view& part = date.parts.at(at);
    part = take_digits(text);
    if (part.empty()) {
      part = take_word(text);
      if (position_among(months, part) == 0) return {};
    } else if (text.size() > 2 && is_listed(text.substr(0, 2), "st nd rd th")) {
      text.remove_prefix(2);
    }
  }
  return date;
}

Result<std::string> respell_date(const WrittenDate& date, DayOrder order) {
  std::size_t year = 0;
  std::size_t month = 1;
  std::size_t day = 2;
  if (!date.starts_with_year()) {
    if (date.parts[2].size() != 4) return Error{fmt::format("the year needs four digits: {}", time_advice)};
    if (date.has_dots && order == DayOrder::unknown) order = DayOrder::day_first;
    if (date.evident_order() != DayOrder::unknown) order = date.evident_order();
    if (order == DayOrder::unknown && date.number(0) != date.number(1))
      return Error{fmt::format("either the day or the month could be first: {}", time_advice)};
    std::swap(year, day);
    if (order == DayOrder::month_first) std::swap(day, month);
  }
  const std::int64_t named = position_among(months, date.parts.at(month));
  return fmt::format("{}-{:02}-{:02}", date.parts.at(year), named > 0 ? named : date.number(month), date.number(day));
}

/// "T09:30:00", from "9:30 am".
std::optional<std::string> take_time_of_day(std::string_view& text) {
  auto hour = parse_decimal(take_digits(text));
  if (!hour || !take(text, ":")) return {};
  const std::string_view minute = take_digits(text);
  const std::string second(take(text, ":") ? take_run(text, "0123456789.,") : "00");
  take_run(text, " ");
  if (text.starts_with("am") || text.starts_with("pm")) {
    if (*hour < 1 || *hour > 12) return {};
    hour = (*hour % 12) + (text.starts_with("pm") ? 12 : 0);
    text = trim(text.substr(2));
  }
  return fmt::format("T{:02}:{}:{}", *hour, minute, replace_all(second, ",", "."));
}

/// "+01:00", from "+1", "+0100" or "utc+01:00".
std::optional<std::string> respell_zone(std::string_view text) {
  if (text.empty()) return "";
  const std::string_view name = take_word(text);
  if (!name.empty() && !is_listed(name, "z utc gmt")) return {};
  if (text.empty()) return "Z";
  const char sign = text.front();
  if (!take(text, "+-")) return {};
  const std::string_view digits = take_digits(text);
  if (digits.empty() || digits.size() == 3) return {};
  const std::string_view minutes = digits.size() > 2 ? digits.substr(2) : take(text, ":") ? take_digits(text) : "00";
  return text.empty() ? std::optional(fmt::format("{}{:0>2}:{}", sign, digits.substr(0, 2), minutes)) : std::nullopt;
}

}  // namespace

std::optional<bool> read_boolean(std::string_view text) {
  const std::string word = plain(text);
  if (word.empty() || word.find(' ') != std::string::npos) return {};
  if (is_listed(word, "true t yes y on 1 wahr vrai verdadero verdadeiro vero waar")) return true;
  if (is_listed(word, "false f no n off 0 falsch faux falso onwaar")) return false;
  return {};
}

Result<Duration> read_duration(std::string_view text) {
  if (const auto duration = parse_duration(text)) return *duration;
  const auto spelt = text.find(':') != none ? respell_clock(trim(text)) : respell_terms(text);
  if (!spelt) return spelt.error();
  if (const auto duration = parse_duration(*spelt)) return *duration;
  return Error{std::string(duration_advice)};
}

DecimalMark decimal_mark_of(std::string_view text) {
  const auto [point, comma] = readings_of(text);
  if (point.has_value() == comma.has_value()) return DecimalMark::unknown;
  return point ? DecimalMark::point : DecimalMark::comma;
}

Result<std::string> respell_number(std::string_view text, DecimalMark mark) {
  const auto [point, comma] = readings_of(text);
  if (!point && !comma) return Error{"write it as 1234.5, without a unit"};
  if (!comma || (point && mark == DecimalMark::point)) return *point;
  if (!point || point == comma || mark == DecimalMark::comma) return *comma;
  const bool has_comma = text.find(',') != none;
  const std::string& grouped = has_comma ? *point : *comma;
  const std::string& fraction = has_comma ? *comma : *point;
  return Error{fmt::format("{0} could be {1} or a fraction: write {1} or {2}0", trim(text), grouped, fraction)};
}

DayOrder day_order_of(std::string_view text) {
  const std::string lowered = plain(text);
  std::string_view rest = lowered;
  const auto date = take_date(rest);
  const bool tells = date && date->is_all_digits() && !date->starts_with_year() && respell_time(text);
  return tells ? date->evident_order() : DayOrder::unknown;
}

Result<std::string> respell_time(std::string_view text, DayOrder order) {
  const std::string lowered = plain(text);
  const Error unreadable{std::string(time_advice)};
  if (lowered.substr(0, lowered.find_first_of(".,")).size() == 5 && respell_number(lowered))
    return Error{fmt::format("if this is a spreadsheet's count of days, format it as a date; {}", time_advice)};
  std::string_view rest = lowered;
  const auto written = take_date(rest);
  if (!written) return unreadable;
  auto date = respell_date(*written, order);
  if (!date) return date;
  if (!parse_time(*date)) return Error{fmt::format("there is no day {}", *date)};
  if (rest.empty()) return date;
  const auto time_of_day = take_run(rest, "t, ").empty() ? std::nullopt : take_time_of_day(rest);
  if (!time_of_day) return unreadable;
  const auto zone = respell_zone(rest);
  if (!zone) return Error{"write the zone as Z or as an offset, such as +01:00"};
  if (!parse_time(*date + *time_of_day + (zone->empty() ? "Z" : *zone))) return unreadable;
  return *date + *time_of_day + *zone;
}

}  // namespace sandlot::spellings
