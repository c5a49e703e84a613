#include "services/google/calendar/time/schedule.hpp"

#include <algorithm>
#include <cstdint>
#include <string>
#include <utility>

#include "base/text.hpp"
#include "services/google/core/errors.hpp"

namespace sandlot::google::calendar {
namespace {

constexpr std::chrono::days one_day{1};
constexpr std::size_t most_rules = 8;
constexpr Time earliest_series = std::chrono::sys_days{std::chrono::year{1900} / 1 / 1};
/// Enough for each of the rules to try every day from 1900 to 2200.
constexpr std::int64_t work_budget = 2'000'000;

Refusal broken_rule() { return invalid("Invalid recurrence rule."); }

/// Tells whether EXRULEs have a time. The times must come in order.
class Exclusions {
 public:
  void add(RuleCursor cursor) {
    const std::optional<Local> first = cursor.next();
    cursors_.emplace_back(std::move(cursor), first);
  }

  bool has(Local time) {
    for (auto& [cursor, next] : cursors_) {
      while (next && *next < time) next = cursor.next();
      if (next == time) return true;
    }
    return false;
  }

 private:
  std::vector<std::pair<RuleCursor, std::optional<Local>>> cursors_;
};

}  // namespace

Time time_of(const Value& moment) {
  return parse_time(moment[moment["date"].is_null() ? "dateTime" : "date"].text()).value_or(Time());
}

Value moment_like(const Value& moment, Time time) {
  if (!moment["date"].is_null()) return moment.with("date", format_date(time));
  return moment.with("dateTime", Zone::named(moment["timeZone"].text()).format(time));
}

Span span_of(const Value& event) {
  return {time_of(event["start"]), time_of(event["end"]), !event["start"]["date"].is_null()};
}

Span placed(const Span& span, const Zone& zone) {
  if (!span.is_all_day) return span;
  return {zone.instant(Zone().local(span.start)), zone.instant(Zone().local(span.end)), true};
}

Schedule::Schedule(const Value& event)
    : first_(span_of(event)),
      zone_(first_.is_all_day ? Zone() : Zone::named(event["start"]["timeZone"].text())),
      local_start_(zone_.local(first_.start)),
      dates_{first_.start} {
  for (const Value& line : event["recurrence"].items()) read_line(trim(line.text()));
  if (rules_.size() + exclusions_.size() > most_rules) throw unsupported("more than 8 rules in one recurrence");
  if (first_.start < earliest_series || first_.start >= latest_time) {
    throw unsupported("a recurring event that starts before 1900 or after 2199");
  }
}

void Schedule::read_line(std::string_view line) {
  const std::size_t colon = line.rfind(':');
  if (colon == std::string_view::npos) throw broken_rule();
  std::vector<std::string_view> parameters = split(line.substr(0, colon), ';');
  const std::string name = to_upper(parameters.front());
  const std::string text = to_upper(line.substr(colon + 1));
  parameters.erase(parameters.begin());
  if (name == "RDATE" || name == "EXDATE") {
    read_dates(parameters, text, name == "RDATE" ? dates_ : skipped_);
    return;
  }
  auto rule = name == "RRULE" || name == "EXRULE" ? parse_rule(text) : std::nullopt;
  if (!rule) throw broken_rule();
  if (first_.is_all_day) rule->hours = rule->minutes = rule->seconds = {};
  (name == "RRULE" ? rules_ : exclusions_).push_back(std::move(*rule));
}

void Schedule::read_dates(const std::vector<std::string_view>& parameters, std::string_view text,
                          std::set<Time>& into) const {
  Zone zone = zone_;
  for (const std::string_view parameter : parameters) {
    const std::string upper = to_upper(parameter);
    if (upper == "VALUE=PERIOD") throw unsupported("periods in RDATE");
    if (is_listed(upper, "VALUE=DATE VALUE=DATE-TIME")) continue;
    const auto named =
        upper.starts_with("TZID=") ? Zone::find(replace_all(parameter.substr(5), "\"", "")) : std::nullopt;
    if (!named) throw broken_rule();
    zone = *named;
  }
  for (const std::string_view item : split(text, ',')) {
    const auto stamp = parse_stamp(item);
    if (!stamp) throw broken_rule();
    if (stamp->is_date != first_.is_all_day) {
      throw unsupported("an RDATE or EXDATE that is a date where the event has a time, or the other way round");
    }
    into.insert((stamp->is_utc || stamp->is_date ? Zone() : zone).instant(stamp->local));
  }
}

bool Schedule::is_endless() const {
  return std::ranges::any_of(rules_, [](const Rule& rule) { return !rule.count && !rule.until; });
}

Local Schedule::end_of(const Rule& rule) const {
  if (!rule.until) return zone_.local(latest_time);
  const auto [local, is_date, is_utc] = *rule.until;
  if (is_date) return local + one_day - std::chrono::seconds(1);
  if (!is_utc) return local;
  // Where the clocks go back, times that the wall shows later may have come before.
  const Time until = Zone().instant(local);
  Local last = zone_.local(until);
  while (zone_.instant(last + std::chrono::seconds(1)) <= until) last += std::chrono::seconds(1);
  return last;
}

std::vector<Time> Schedule::starts(Time from, Time to, std::size_t limit) const {
  // A day either way covers any change of the clocks.
  const Local low = zone_.local(std::clamp(from, earliest_series, latest_time)) - one_day;
  const Local high = std::min(zone_.local(to) + one_day, zone_.local(latest_time));
  std::int64_t budget = work_budget;
  const auto cursor_of = [&](const Rule& rule) {
    return RuleCursor(rule, local_start_, low, std::min(high, end_of(rule)), budget);
  };
  const auto exclusions = [&] {
    Exclusions all;
    for (const Rule& rule : exclusions_) all.add(cursor_of(rule));
    return all;
  };
  const auto is_wanted = [&](Time time) { return time >= from && time < to && !skipped_.contains(time); };
  std::set<Time> found;
  Exclusions excluded = exclusions();
  for (const Time date : dates_) {
    if (is_wanted(date) && !excluded.has(zone_.local(date))) found.insert(date);
  }
  for (const Rule& rule : rules_) {
    excluded = exclusions();
    RuleCursor cursor = cursor_of(rule);
    std::set<Time> own;
    for (auto local = cursor.next(); local && own.size() < limit; local = cursor.next()) {
      if (*local < low || excluded.has(*local)) continue;
      if (const Time time = zone_.instant(*local); time >= first_.start && is_wanted(time)) own.insert(time);
    }
    found.merge(own);
  }
  std::vector<Time> first(found.begin(), found.end());
  first.resize(std::min(first.size(), limit));
  return first;
}

std::vector<Span> spans_in(const Value& event, const Zone& zone, const Window& window, std::size_t limit) {
  const Span first = span_of(event);
  const Duration length = first.end - first.start;
  std::vector<Time> starts{first.start};
  if (!event["recurrence"].is_null()) {
    Schedule schedule(event);
    for (const Value& changed : event["changed_occurrences"].items()) schedule.skip(*parse_time(changed.text()));
    const Duration slack = first.is_all_day ? Duration(one_day) : Duration();
    const Time from = std::max(window.from - length + Duration(1), window.first_start);
    constexpr std::size_t most_in_slack = 2;
    starts = schedule.starts(from - slack, window.to + slack, limit + (first.is_all_day ? most_in_slack : 0));
  }
  std::vector<Span> spans;
  for (const Time start : starts) {
    const Span span{start, start + length, first.is_all_day};
    const Span real = placed(span, zone);
    if (real.end > window.from && real.start < window.to && real.start >= window.first_start && spans.size() < limit) {
      spans.push_back(span);
    }
  }
  return spans;
}

}  // namespace sandlot::google::calendar
