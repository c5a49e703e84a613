#include "services/google/calendar/time/rule.hpp"

#include <algorithm>
#include <array>
#include <cstdlib>
#include <string>

#include "base/text.hpp"
#include "services/google/core/errors.hpp"

namespace sandlot::google::calendar {
namespace {

namespace chrono = std::chrono;
using Frequency = Rule::Frequency;

constexpr std::size_t most_times_a_day = 48;

struct ListPart {
  std::string_view name;
  Rule::Numbers Rule::* numbers;
  std::int64_t low;  ///< If it is negative, numbers may count from the end, and none is 0
  std::int64_t high;
};

constexpr auto list_parts = std::to_array<ListPart>({{"BYMONTH", &Rule::months, 1, 12},
                                                     {"BYWEEKNO", &Rule::weeks, -53, 53},
                                                     {"BYYEARDAY", &Rule::year_days, -366, 366},
                                                     {"BYMONTHDAY", &Rule::month_days, -31, 31},
                                                     {"BYHOUR", &Rule::hours, 0, 23},
                                                     {"BYMINUTE", &Rule::minutes, 0, 59},
                                                     {"BYSECOND", &Rule::seconds, 0, 59},
                                                     {"BYSETPOS", &Rule::positions, -366, 366}});

std::optional<std::int64_t> read_number(std::string_view text, std::int64_t low, std::int64_t high) {
  const auto number = parse_decimal(text.starts_with('+') && !text.starts_with("+-") ? text.substr(1) : text);
  return number && *number >= low && *number <= high && (*number != 0 || low == 0) ? number : std::nullopt;
}

std::optional<unsigned> position_in(std::string_view words, std::string_view word) {
  const auto all = split(words, ' ');
  const auto found = std::ranges::find(all, word);
  return found != all.end() ? std::optional(static_cast<unsigned>(found - all.begin())) : std::nullopt;
}

std::optional<unsigned> read_weekday(std::string_view text) { return position_in("SU MO TU WE TH FR SA", text); }

bool read_weekdays(Rule& rule, std::string_view text) {
  for (const std::string_view item : split(text, ',')) {
    if (item.size() < 2) return false;
    const auto day = read_weekday(item.substr(item.size() - 2));
    const auto nth = item.size() == 2 ? 0 : read_number(item.substr(0, item.size() - 2), -53, 53);
    if (!day || !nth) return false;
    rule.weekdays.emplace(*nth, *day);
  }
  return true;
}

bool read_part(Rule& rule, std::string_view name, std::string_view text) {
  constexpr std::int64_t largest = INT32_MAX;
  if (name == "FREQ") {
    if (is_listed(text, "HOURLY MINUTELY SECONDLY")) throw unsupported("events that repeat by the hour or faster");
    const auto position = position_in("DAILY WEEKLY MONTHLY YEARLY", text);
    rule.frequency = static_cast<Frequency>(position.value_or(0));
    return position.has_value();
  }
  if (name == "INTERVAL") {
    rule.interval = read_number(text, 1, largest).value_or(0);
    return rule.interval > 0;
  }
  if (name == "COUNT") return (rule.count = read_number(text, 1, largest)).has_value();
  if (name == "UNTIL") return (rule.until = parse_stamp(text)).has_value();
  if (name == "BYDAY") return read_weekdays(rule, text);
  if (name == "WKST") {
    const auto day = read_weekday(text);
    rule.week_start = chrono::weekday(day.value_or(0));
    return day.has_value();
  }
  const auto* part = std::ranges::find(list_parts, name, &ListPart::name);
  if (part == list_parts.end()) return false;
  for (const std::string_view item : split(text, ',')) {
    const auto number = read_number(item, part->low, part->high);
    if (!number) return false;
    (rule.*part->numbers).insert(*number);
  }
  return true;
}

/// Whether the RFC allows these parts together.
bool is_consistent(const Rule& rule) {
  const bool is_yearly = rule.frequency == Frequency::yearly;
  const bool counts_weekdays = std::ranges::any_of(rule.weekdays, [](const auto& day) { return day.first != 0; });
  if (rule.count && rule.until) return false;
  if (counts_weekdays && (rule.frequency < Frequency::monthly || !rule.weeks.empty())) return false;
  if (!is_yearly && (!rule.weeks.empty() || !rule.year_days.empty())) return false;
  return rule.frequency != Frequency::weekly || rule.month_days.empty();
}

/// What the rule leaves open is as at its start.
Rule completed(Rule rule, Local start) {
  const auto day = chrono::floor<chrono::days>(start);
  const chrono::year_month_day date(day);
  if (rule.year_days.empty() && rule.month_days.empty() && rule.weekdays.empty()) {
    if (rule.frequency == Frequency::weekly || !rule.weeks.empty()) {
      rule.weekdays.emplace(0, chrono::weekday(day).c_encoding());
    } else if (rule.frequency != Frequency::daily) {
      rule.month_days.insert(static_cast<unsigned>(date.day()));
      if (rule.frequency == Frequency::yearly && rule.months.empty()) {
        rule.months.insert(static_cast<unsigned>(date.month()));
      }
    }
  }
  const std::int64_t second = (start - day).count();
  if (rule.hours.empty()) rule.hours.insert(second / 3600);
  if (rule.minutes.empty()) rule.minutes.insert(second / 60 % 60);
  if (rule.seconds.empty()) rule.seconds.insert(second % 60);
  return rule;
}

/// How many days of its month or year lie before a day, and after it.
struct Place {
  std::int64_t before;
  std::int64_t after;

  bool is_among(const Rule::Numbers& numbers, std::int64_t unit = 1) const {
    return numbers.empty() || numbers.contains((before / unit) + 1) || numbers.contains(-(after / unit) - 1);
  }
};

Place place_in_year(chrono::local_days day) {
  const chrono::year year = chrono::year_month_day(day).year();
  return {(day - chrono::local_days(year / 1 / 1)).count(), (chrono::local_days(year / 12 / 31) - day).count()};
}

}  // namespace

std::optional<Rule> parse_rule(std::string_view text) {
  Rule rule;
  std::set<std::string_view> seen;
  if (text.ends_with(';')) text.remove_suffix(1);
  for (const std::string_view part : split(text, ';')) {
    const auto sides = split(part, '=');
    if (sides.size() != 2 || !seen.insert(sides[0]).second || !read_part(rule, sides[0], sides[1])) return {};
  }
  const auto selections = std::ranges::count_if(seen, [](std::string_view name) { return name.starts_with("BY"); });
  if (!seen.contains("FREQ") || !is_consistent(rule) || (!rule.positions.empty() && selections == 1)) return {};
  const auto choices = [](const Rule::Numbers& numbers) { return std::max<std::size_t>(numbers.size(), 1); };
  if (choices(rule.hours) * choices(rule.minutes) * choices(rule.seconds) > most_times_a_day) {
    throw unsupported("events that repeat more than 48 times a day");
  }
  return rule;
}

RuleCursor::RuleCursor(Rule rule, Local start, Local from, Local last, std::int64_t& budget)
    : rule_(completed(std::move(rule), start)), start_(start), last_(last), budget_(&budget) {
  for (const std::int64_t hour : rule_.hours) {
    for (const std::int64_t minute : rule_.minutes) {
      for (const std::int64_t second : rule_.seconds)
        times_of_day_.emplace_back((hour * 3600) + (minute * 60) + second);
    }
  }
  period_ = period_of(chrono::floor<chrono::days>(start));
  if (!rule_.count && from > start) {
    period_ += (period_of(chrono::floor<chrono::days>(from)) - period_) / rule_.interval * rule_.interval;
  }
}

std::int64_t RuleCursor::period_of(Day day) const {
  const chrono::year_month_day date(day);
  const std::int64_t year = static_cast<int>(date.year());
  if (rule_.frequency == Frequency::yearly) return year;
  if (rule_.frequency == Frequency::monthly) return (year * 12) + static_cast<unsigned>(date.month()) - 1;
  if (rule_.frequency == Frequency::daily) return day.time_since_epoch().count();
  return chrono::floor<chrono::weeks>(day - first_day(0)).count();
}

RuleCursor::Day RuleCursor::first_day(std::int64_t period) const {
  const int number = static_cast<int>(period);
  if (rule_.frequency == Frequency::yearly) return Day(chrono::year(number) / 1 / 1);
  if (rule_.frequency == Frequency::monthly) return Day(chrono::year(number / 12) / ((number % 12) + 1) / 1);
  if (rule_.frequency == Frequency::daily) return Day(chrono::days(period));
  return Day(chrono::days(period * 7)) + (rule_.week_start - chrono::weekday(Day()));
}

bool RuleCursor::matches(Day day) const {
  const chrono::year_month_day date(day);
  if (!rule_.months.empty() && !rule_.months.contains(static_cast<unsigned>(date.month()))) return false;
  const std::int64_t number = static_cast<unsigned>(date.day());
  const Place in_month{number - 1, static_cast<unsigned>((date.year() / date.month() / chrono::last).day()) - number};
  if (!in_month.is_among(rule_.month_days)) return false;
  if (!rule_.year_days.empty() && !place_in_year(day).is_among(rule_.year_days)) return false;
  const chrono::weekday weekday(day);
  // A week belongs to the year that has its fourth day.
  const Day midweek = day - (weekday - rule_.week_start) + chrono::days(3);
  if (!rule_.weeks.empty() && !place_in_year(midweek).is_among(rule_.weeks, 7)) return false;
  const auto has = [&](std::int64_t nth) { return rule_.weekdays.contains({nth, weekday.c_encoding()}); };
  if (rule_.weekdays.empty() || has(0)) return true;
  const Place place = rule_.frequency == Frequency::yearly && rule_.months.empty() ? place_in_year(day) : in_month;
  return has((place.before / 7) + 1) || has(-(place.after / 7) - 1);
}

void RuleCursor::fill(std::int64_t period) {
  std::vector<Local> all;
  const Day first = first_day(period);
  const Day end = first_day(period + 1);
  for (Day day = first; day < end; day += chrono::days(1)) {
    if (!matches(day)) continue;
    for (const chrono::seconds time : times_of_day_) all.push_back(day + time);
  }
  const auto size = static_cast<std::int64_t>(all.size());
  *budget_ -= (end - first).count() + size;
  if (*budget_ < 0) throw unsupported("a recurrence that takes so long to work out");
  for (std::int64_t index = size - 1; index >= 0; --index) {
    const Local time = all[static_cast<std::size_t>(index)];
    const bool is_chosen = Place{index, size - 1 - index}.is_among(rule_.positions);
    if (is_chosen && time >= start_ && time <= last_) pending_.push_back(time);
  }
}

std::optional<Local> RuleCursor::next() {
  if (rule_.count && yielded_ >= *rule_.count) return {};
  while (pending_.empty()) {
    if (period_ > period_of(chrono::floor<chrono::days>(last_))) return {};
    fill(period_);
    period_ += rule_.interval;
  }
  const Local time = pending_.back();
  pending_.pop_back();
  ++yielded_;
  return time;
}

}  // namespace sandlot::google::calendar
