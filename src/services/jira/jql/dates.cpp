#include "services/jira/jql/dates.hpp"

#include <absl/time/civil_time.h>
#include <absl/time/time.h>

#include <algorithm>
#include <chrono>
#include <cstdint>

#include "base/scan.hpp"
#include "base/text.hpp"

namespace sandlot::jira::jql {
namespace {

using absl::CivilSecond;

absl::TimeZone zone_named(const std::string& name) {
  absl::TimeZone zone;
  absl::LoadTimeZone(name, &zone);
  return zone;
}

CivilSecond civil_of(Time time, const std::string& zone) {
  return absl::ToCivilSecond(absl::FromUnixMicros(unix_micros(time)), zone_named(zone));
}

std::optional<Time> time_of(CivilSecond civil, const std::string& zone) {
  if (civil.year() < 1 || civil.year() > 9999) return {};
  return from_unix_micros(absl::ToUnixMicros(absl::FromCivil(civil, zone_named(zone))));
}

/// -1 unless the text starts with one to `most` digits.
std::int64_t take_number(std::string_view& text, std::size_t most) {
  const std::string_view digits = scan::take_digits(text);
  return digits.size() > most ? -1 : parse_decimal(digits).value_or(-1);
}

std::optional<CivilSecond> read_civil(std::string_view text) {
  const std::int64_t year = take_number(text, 4);
  const std::string_view separator = text.starts_with('/') ? "/" : "-";
  const std::int64_t month = scan::take(text, separator) ? take_number(text, 2) : -1;
  const std::int64_t day = scan::take(text, separator) ? take_number(text, 2) : -1;
  const bool has_time = scan::take(text, " ");
  const std::int64_t hour = has_time ? take_number(text, 2) : 0;
  const std::int64_t minute = !has_time ? 0 : scan::take(text, ":") ? take_number(text, 2) : -1;
  const CivilSecond civil(year, month, day, hour, minute);
  const bool is_real = civil.month() == month && civil.day() == day && civil.hour() == hour && civil.minute() == minute;
  if (!text.empty() || year < 1000 || !is_real) return {};
  return civil;
}

/// A capital M is minutes too, as it is in Jira.
std::optional<Duration> read_period(std::string_view text) {
  const bool is_past = text.starts_with('-');
  scan::take(text, "+-");
  const std::string units = to_lower(replace_all(text, " ", ""));
  if (units.empty() || units.find_first_not_of("0123456789.wdhm") != std::string::npos) return {};
  const auto length = parse_duration(units);
  return length && is_past ? -*length : length;
}

CivilSecond shifted(CivilSecond civil, char unit, std::int64_t count) {
  if (unit != 'M' && unit != 'y') {
    return civil + (count * 60 * (unit == 'm' ? 1 : unit == 'h' ? 60 : unit == 'd' ? 24 * 60 : 7 * 24 * 60));
  }
  const absl::CivilMonth month = absl::CivilMonth(civil) + (count * (unit == 'y' ? 12 : 1));
  const int day = std::min(civil.day(), (absl::CivilDay(month + 1) - 1).day());
  return CivilSecond(month.year(), month.month(), day, civil.hour(), civil.minute(), civil.second());
}

CivilSecond start_of(char unit, CivilSecond civil) {
  if (unit == 'y') return absl::CivilYear(civil);
  if (unit == 'M') return absl::CivilMonth(civil);
  const absl::CivilDay day(civil);
  return unit == 'w' ? absl::PrevWeekday(day + 1, absl::Weekday::sunday) : day;
}

}  // namespace

std::optional<Time> Calendar::read(std::string_view text) const {
  text = trim(text);
  if (const auto millis = parse_decimal(text)) {
    if (*millis < 0 || *millis > unix_micros(latest_time) / 1000) return {};
    return from_unix_micros(*millis * 1000);
  }
  if (const auto civil = read_civil(text)) return time_of(*civil, zone);
  const auto period = read_period(text);
  if (!period) return {};
  return now + *period;
}

std::optional<Time> Calendar::boundary(char unit, bool is_end, std::string_view shift) const {
  const bool is_past = shift.starts_with('-');
  const bool has_shift = !shift.empty();
  scan::take(shift, "+-");
  const std::int64_t size = has_shift ? take_number(shift, 6) : 0;
  const char step = shift.empty() ? unit : shift.front();
  scan::take(shift, "yMwdhm");
  if (size < 0 || !shift.empty()) return {};
  const std::int64_t count = is_past ? -size : size;
  // A shift by whole periods picks another period, whose length may differ. Any other moves the boundary itself.
  const bool picks_period = step == unit || (unit == 'M' && step == 'y');
  const CivilSecond start = start_of(unit, shifted(civil_of(now, zone), step, picks_period ? count : 0));
  const CivilSecond edge = is_end ? shifted(start, unit, 1) - 1 : start;
  const auto time = time_of(shifted(edge, step, picks_period ? 0 : count), zone);
  if (!time) return {};
  return *time + std::chrono::milliseconds(is_end ? 999 : 0);
}

std::string Calendar::day_of(Time time) const { return absl::FormatCivilTime(absl::CivilDay(civil_of(time, zone))); }

}  // namespace sandlot::jira::jql
