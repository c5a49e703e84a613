#include "services/google/calendar/time/zone.hpp"

#include <absl/time/time.h>
#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <cstdlib>

#include "base/text.hpp"

namespace sandlot::google::calendar {

struct Zone::Rules {
  absl::TimeZone zone;
};

namespace {

using std::chrono::seconds;

/// Abseil would also take a path, or "localtime", neither of which means the same on every machine.
bool could_be_iana(std::string_view name) {
  const auto is_allowed = [](char byte) {
    return is_ascii_letter(byte) || is_ascii_digit(byte) || std::string_view("/_+-").find(byte) != std::string::npos;
  };
  return !name.empty() && name.size() <= 40 && is_ascii_upper(name[0]) && std::ranges::all_of(name, is_allowed);
}

}  // namespace

std::optional<Zone> Zone::find(std::string_view name) {
  Zone found;
  if (name == "UTC") return found;
  absl::TimeZone zone;
  if (name.size() == 9 && (name.starts_with("GMT") || name.starts_with("UTC"))) {
    const auto midnight = parse_time(fmt::format("1970-01-01T00:00:00{}", name.substr(3)));
    if (!midnight) return {};
    zone = absl::FixedTimeZone(static_cast<int>(-unix_seconds(*midnight)));
  } else if (!could_be_iana(name) || !absl::LoadTimeZone(std::string(name), &zone)) {
    return {};
  }
  found.rules_ = std::make_shared<const Rules>(Rules{zone});
  return found;
}

Time Zone::instant(Local local) const {
  if (!rules_) return Time(local.time_since_epoch());
  const absl::CivilSecond civil = absl::CivilSecond(1970) + local.time_since_epoch().count();
  return Time(seconds(absl::ToUnixSeconds(rules_->zone.At(civil).pre)));
}

Local Zone::local(Time time) const {
  const std::int64_t count = unix_seconds(time);
  return Local(seconds(count + (rules_ ? rules_->zone.At(absl::FromUnixSeconds(count)).offset : 0)));
}

std::string Zone::format(Time time) const {
  const std::int64_t minutes = (local(time).time_since_epoch().count() - unix_seconds(time)) / 60;
  std::string text = format_time(Time(seconds(unix_seconds(time) + (minutes * 60))));
  if (minutes == 0) return text;
  text.pop_back();
  return fmt::format("{}{}{:02}:{:02}", text, minutes < 0 ? '-' : '+', std::abs(minutes) / 60, std::abs(minutes) % 60);
}

std::optional<DateTime> parse_date_time(std::string_view text) {
  constexpr std::size_t length = 19;
  if (text.size() < length || text[10] != 'T') return {};
  const bool has_offset = text.find_first_of("Zz+-", length) != std::string_view::npos;
  const auto whole = parse_time(has_offset ? std::string(text) : fmt::format("{}Z", text));
  const auto clock = parse_time(fmt::format("{}Z", text.substr(0, length)));
  // In any zone, the year must keep its four digits.
  if (!whole || !clock || text < "0001-01-03" || text >= "9999-12-29") return {};
  DateTime read{.local = Zone().local(*clock)};
  if (has_offset) read.instant = std::chrono::floor<seconds>(*whole);
  return read;
}

std::optional<Time> parse_date(std::string_view text) { return text.size() == 10 ? parse_time(text) : std::nullopt; }

std::string format_date(Time time) { return format_time(time).substr(0, 10); }

std::optional<Stamp> parse_stamp(std::string_view text) {
  const bool is_date = text.size() == 8;
  const bool is_utc = text.size() == 16 && text.back() == 'Z';
  if (!is_date && ((text.size() != 15 && !is_utc) || text[8] != 'T')) return {};
  std::string spelt = fmt::format("{}-{}-{}", text.substr(0, 4), text.substr(4, 2), text.substr(6, 2));
  if (!is_date) spelt += fmt::format("T{}:{}:{}Z", text.substr(9, 2), text.substr(11, 2), text.substr(13, 2));
  const auto time = parse_time(spelt);
  if (!time) return {};
  return Stamp{Zone().local(*time), is_date, is_utc};
}

std::string format_stamp(Time time, bool as_date) {
  std::string text = as_date ? format_date(time) : format_time(time);
  std::erase_if(text, [](char byte) { return byte == '-' || byte == ':'; });
  return text;
}

std::optional<std::chrono::weekday> parse_weekday(std::string_view name) {
  static constexpr std::array<std::string_view, 7> names{"sunday",   "monday", "tuesday", "wednesday",
                                                         "thursday", "friday", "saturday"};
  for (unsigned day = 0; day < names.size(); ++day) {
    if (equals_ignoring_case(name, names.at(day)) || equals_ignoring_case(name, names.at(day).substr(0, 3))) {
      return std::chrono::weekday(day);
    }
  }
  return {};
}

}  // namespace sandlot::google::calendar
