#pragma once

#include <chrono>
#include <memory>
#include <optional>
#include <string>
#include <string_view>

#include "base/time.hpp"

namespace sandlot::google::calendar {

/// What a clock on the wall shows.
using Local = std::chrono::local_seconds;

class Zone {
 public:
  Zone() = default;  ///< UTC
  /// By its IANA name, or as "GMT+02:00".
  static std::optional<Zone> find(std::string_view name);
  /// For a name that was checked when it was stored.
  static Zone named(std::string_view name) { return find(name).value_or(Zone()); }

  /// A time that the clocks skip or repeat is read with the offset from before the change, as RFC 5545 has it.
  Time instant(Local local) const;
  Local local(Time time) const;
  /// "2026-01-05T10:00:00+01:00", or with "Z".
  std::string format(Time time) const;

 private:
  struct Rules;
  std::shared_ptr<const Rules> rules_;
};

/// RFC 3339 to the second, where the offset may be missing.
struct DateTime {
  Local local;
  std::optional<Time> instant;  ///< If it had an offset
};
std::optional<DateTime> parse_date_time(std::string_view text);

/// "2026-01-05", as its midnight in UTC.
std::optional<Time> parse_date(std::string_view text);
std::string format_date(Time time);

/// iCalendar's "20260105", "20260105T090000" or "20260105T090000Z".
struct Stamp {
  Local local;
  bool is_date = false;
  bool is_utc = false;
};
std::optional<Stamp> parse_stamp(std::string_view text);
/// In UTC.
std::string format_stamp(Time time, bool as_date);

/// By its English name, or that name's first three letters, in any case.
std::optional<std::chrono::weekday> parse_weekday(std::string_view name);

}  // namespace sandlot::google::calendar
