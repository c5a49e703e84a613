#pragma once

#include <chrono>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <set>
#include <string_view>
#include <utility>
#include <vector>

#include "services/google/calendar/time/zone.hpp"

/// The RECUR value of RFC 5545, section 3.3.10. Rules know no zone: they repeat what the clock on the wall shows.
namespace sandlot::google::calendar {

struct Rule {
  enum class Frequency : std::uint8_t { daily, weekly, monthly, yearly };
  using Numbers = std::set<std::int64_t>;

  Frequency frequency = Frequency::daily;
  std::int64_t interval = 1;
  std::optional<std::int64_t> count;
  std::optional<Stamp> until;
  std::chrono::weekday week_start = std::chrono::Monday;
  Numbers months, weeks, year_days, month_days, hours, minutes, seconds, positions;
  /// Which one of its month or year (0 for all), and the day from Sunday.
  std::set<std::pair<std::int64_t, unsigned>> weekdays;
};

/// Nothing if it is broken. The text is in upper case. Refuses as unsupported what repeats by the hour or faster.
std::optional<Rule> parse_rule(std::string_view text);

/// Yields a rule's times in order. It leaves UNTIL to its caller, who knows the zone.
class RuleCursor {
 public:
  /// It yields nothing after `last`, and may leave out what lies before `from`. Each day and time that it tries costs
  /// one of the `budget`, and it refuses as unsupported when that is spent.
  RuleCursor(Rule rule, Local start, Local from, Local last, std::int64_t& budget);

  std::optional<Local> next();

 private:
  using Day = std::chrono::local_days;

  /// Days, weeks, months or years, as the frequency has it, since some fixed day.
  std::int64_t period_of(Day day) const;
  Day first_day(std::int64_t period) const;
  bool matches(Day day) const;
  void fill(std::int64_t period);

  Rule rule_;
  Local start_;
  Local last_;
  std::int64_t* budget_;
  std::vector<std::chrono::seconds> times_of_day_;
  std::int64_t period_ = 0;
  std::int64_t yielded_ = 0;
  std::vector<Local> pending_;  ///< The rest of a period, latest first
};

}  // namespace sandlot::google::calendar
