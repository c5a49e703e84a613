#include "services/slack/people/phrases.hpp"

#include <absl/time/time.h>

#include <algorithm>
#include <array>
#include <span>
#include <vector>

#include "base/scan.hpp"
#include "base/text.hpp"
#include "services/slack/block_part.hpp"
#include "world/refusal.hpp"

namespace sandlot::slack {
namespace {

using Number = std::optional<std::int64_t>;
using Day = std::optional<absl::CivilDay>;

constexpr std::int64_t usual_minute = 9 * 60;
constexpr auto weekday_names =
    std::to_array<std::string_view>({"monday", "tuesday", "wednesday", "thursday", "friday", "saturday", "sunday"});
constexpr auto month_names =
    std::to_array<std::string_view>({"january", "february", "march", "april", "may", "june", "july", "august",
                                     "september", "october", "november", "december"});

Number number_in(std::string_view word) {
  constexpr std::size_t most_digits = 7;
  const std::string_view digits = scan::take_digits(word);
  if (digits.empty() || digits.size() > most_digits || !word.empty()) return {};
  return std::stoll(std::string(digits));
}

/// The position of the name that the word spells, in the plural or from its first three letters on.
Number position_in(std::span<const std::string_view> names, std::string_view word) {
  if (word.ends_with("days")) word.remove_suffix(1);
  const auto found = std::ranges::find_if(names, [&](std::string_view name) { return name.starts_with(word); });
  return word.size() < 3 || found == names.end() ? Number() : found - names.begin();
}

Number day_of_month(std::string_view word) {
  const bool is_ordinal = word.size() > 2 && is_listed(word.substr(word.size() - 2), "st nd rd th");
  return number_in(word.substr(0, word.size() - (is_ordinal ? 2 : 0)));
}

std::string_view weekday_of(absl::CivilDay day) {
  return weekday_names.at(static_cast<std::size_t>(absl::GetWeekday(day)));
}

absl::TimeZone zone_named(const std::string& name) {
  absl::TimeZone zone;
  absl::LoadTimeZone(name, &zone);
  return zone;
}

absl::CivilSecond local(Time time, absl::TimeZone zone) {
  return absl::ToCivilSecond(absl::FromUnixSeconds(unix_seconds(time)), zone);
}

Time instant(absl::CivilSecond moment, absl::TimeZone zone) {
  return Time{std::chrono::seconds(absl::ToUnixSeconds(absl::FromCivil(moment, zone)))};
}

/// The same day of the month, or the last if the month is shorter.
absl::CivilDay day_in(absl::CivilMonth month, int day) {
  return std::min(absl::CivilDay(month) + (day - 1), absl::CivilDay(month + 1) - 1);
}

/// Takes a phrase apart from the left. Each of its parts may come once, in any order.
class Reader {
 public:
  Reader(std::string_view phrase, const std::string& time_zone, Time now)
      : text_(replace_all(replace_all(to_lower(phrase), ",", " "), ".", "")),
        zone_(zone_named(time_zone)),
        now_(now),
        today_(local(now, zone_)) {
    words_ = split(text_, ' ');
    std::erase(words_, "");
  }

  std::optional<Schedule> read() {
    while (at_ < words_.size()) {
      if (!take("on the and of this") && !read_clock() && !read_recurrence() && !read_delay() && !read_day()) return {};
    }
    if (!minute_ && !day_ && !delay_ && recurrence_.is_null()) return {};
    if (delay_ && (day_ || (minute_ && *delay_ % std::chrono::days{1} != Duration::zero()))) return {};
    if (delay_ && !minute_) return Schedule{now_ + *delay_, recurrence_};
    if (delay_) day_ = today_ + (*delay_ / std::chrono::days{1});
    const absl::CivilMinute moment = absl::CivilMinute(day_.value_or(today_)) + minute_.value_or(usual_minute);
    const bool is_tomorrow = !day_ && recurrence_.is_null() && instant(moment, zone_) <= now_;
    return Schedule{instant(moment + (is_tomorrow ? 24 * 60 : 0), zone_), recurrence_};
  }

 private:
  std::string_view peek(std::size_t ahead = 0) const { return at_ + ahead < words_.size() ? words_[at_ + ahead] : ""; }

  bool take(std::string_view any_of) {
    const bool found = !peek().empty() && is_listed(peek(), any_of);
    at_ += found ? 1 : 0;
    return found;
  }

  bool read_clock() {
    if (minute_) return false;
    const std::size_t start = peek() == "at" ? 1 : 0;
    const bool has_half = peek(start + 1) == "am" || peek(start + 1) == "pm";
    std::string clock(peek(start));
    if (has_half) clock += peek(start + 1);
    if (start == 1 && number_in(clock)) clock += ":00";
    minute_ = read_time_of_day(clock);
    if (minute_) at_ += start + (has_half ? 2 : 1);
    return minute_.has_value();
  }

  bool read_recurrence() {
    if (!recurrence_.is_null() || peek() != "every") return false;
    if (peek(1) == "other" || number_in(peek(1))) {
      throw Refusal(Reason::unsupported, "Sandlot's reminders recur every day, week, month or year, and skip none");
    }
    ++at_;
    Value days = Value::list();
    if (take("weekday")) days = Value::list({weekday_names.begin(), weekday_names.begin() + 5});
    while (const Number day = position_in(weekday_names, peek())) {
      days = days.appended(weekday_names.at(static_cast<std::size_t>(*day)));
      ++at_;
      take("and");
    }
    if (days.size() > 0) {
      recurrence_ = Value::object({{"frequency", "weekly"}, {"weekdays", days}});
    } else if (const std::string unit(peek()); take("day week month year")) {
      recurrence_ = Value::object({{"frequency", unit == "day" ? "daily" : unit + "ly"}});
    } else {
      --at_;
    }
    return !recurrence_.is_null();
  }

  /// "15 minutes", "an hour", "half an hour", "2h".
  std::optional<Duration> take_span() {
    constexpr auto counts = std::to_array<std::string_view>(
        {"zero", "one", "two", "three", "four", "five", "six", "seven", "eight", "nine", "ten"});
    constexpr auto units = std::to_array<std::pair<std::string_view, std::int64_t>>({{"second seconds sec secs", 1},
                                                                                     {"minute minutes min mins", 60},
                                                                                     {"hour hours hr hrs", 3600},
                                                                                     {"day days", 86'400},
                                                                                     {"week weeks", 604'800}});
    const std::size_t start = at_;
    const int divisor = take("half") ? 2 : 1;
    Number count = peek() == "a" || peek() == "an" ? 1 : number_in(peek());
    if (const auto* word = std::ranges::find(counts, peek()); word != counts.end()) count = word - counts.begin();
    ++at_;
    if (!count) {
      if (const auto span = parse_duration(start < words_.size() ? words_[start] : "")) return span;
    } else if (const bool is_years = take("year years"); is_years || take("month months")) {
      const std::int64_t months = std::min<std::int64_t>(*count, 1000) * (is_years ? 12 : 1);
      return std::chrono::days{day_in(absl::CivilMonth(today_) + months, today_.day()) - today_} / divisor;
    } else {
      for (const auto& [names, seconds] : units) {
        if (take(names)) return std::chrono::seconds(*count * seconds / divisor);
      }
    }
    at_ = start;
    return {};
  }

  bool read_delay() {
    constexpr Duration longest = std::chrono::years{100};
    const std::size_t start = at_;
    if (delay_) return false;
    take("in");
    while (const auto span = take_span()) {
      delay_ = std::min(delay_.value_or(Duration{}) + *span, longest);
      take("and");
    }
    if (!delay_) at_ = start;
    if (delay_ && peek() == "from" && peek(1) == "now") at_ += 2;
    return delay_.has_value();
  }

  /// Without a year, the next such day.
  Day date(Number year, Number month, Number day) const {
    if (!month || !day || (year && (*year < 1970 || *year > 2199))) return {};
    absl::CivilDay found(year.value_or(today_.year()), *month, *day);
    if (!year && found < today_) found = absl::CivilDay(today_.year() + 1, *month, *day);
    return found.month() == *month && found.day() == *day ? found : Day();
  }

  Day take_named_day() {
    if (take("today")) return today_;
    if (take("tomorrow")) return today_ + 1;
    if (take("next")) {
      if (take("week")) return absl::NextWeekday(today_, absl::Weekday::monday);
      if (take("month")) return absl::CivilDay(absl::CivilMonth(today_) + 1);
    }
    const Number weekday = position_in(weekday_names, peek());
    if (!weekday) return {};
    ++at_;
    return absl::NextWeekday(today_, static_cast<absl::Weekday>(*weekday));
  }

  /// "2026-03-05", "3/5", "3/5/2026", "March 5th", "5 March 2026".
  Day take_date() {
    if (const auto parts = split(peek(), '-'); parts.size() == 3) {
      ++at_;
      return date(number_in(parts[0]).value_or(0), number_in(parts[1]), number_in(parts[2]));
    }
    if (const auto parts = split(peek(), '/'); parts.size() == 2 || parts.size() == 3) {
      ++at_;
      const Number year = parts.size() == 3 ? Number(number_in(parts[2]).value_or(0)) : Number();
      return date(year, number_in(parts[0]), number_in(parts[1]));
    }
    const std::size_t second = peek(1) == "of" ? 2 : 1;
    const bool month_leads = position_in(month_names, peek()).has_value();
    const Number month = position_in(month_names, peek(month_leads ? 0 : second));
    const Number day = day_of_month(peek(month_leads ? second : 0));
    at_ += second + 1;
    const Number year = peek().size() == 4 ? number_in(peek()) : Number();
    at_ += year ? 1 : 0;
    return month ? date(year, *month + 1, day) : Day();
  }

  bool read_day() {
    if (day_) return false;
    day_ = take_named_day();
    if (!day_) day_ = take_date();
    return day_.has_value();
  }

  std::string text_;
  std::vector<std::string_view> words_;
  std::size_t at_ = 0;
  absl::TimeZone zone_;
  Time now_;
  absl::CivilDay today_;

  Number minute_;
  Day day_;
  std::optional<Duration> delay_;
  Value recurrence_;
};

bool falls_on(const Value& recurrence, absl::CivilDay first, absl::CivilDay day) {
  const Value& frequency = recurrence["frequency"];
  if (frequency == "daily") return true;
  if (frequency == "weekly") {
    const Value& days = recurrence["weekdays"];
    return days.size() > 0 ? days.contains(weekday_of(day)) : weekday_of(day) == weekday_of(first);
  }
  return day == day_in(absl::CivilMonth(day), first.day()) && (frequency == "monthly" || day.month() == first.month());
}

}  // namespace

std::optional<std::int64_t> read_time_of_day(std::string_view text) {
  if (text == "noon") return 12 * 60;
  if (text == "midnight") return 0;
  const Number hour = number_in(scan::take_digits(text));
  const bool has_minutes = scan::take(text, ":");
  const std::string_view digits = has_minutes ? scan::take_digits(text) : "00";
  const Number minute = number_in(digits);
  const std::string half = to_lower(trim(text));
  if (!hour || digits.size() != 2 || *minute > 59) return {};
  if (half.empty()) return has_minutes && *hour < 24 ? Number((*hour * 60) + *minute) : Number();
  if ((half != "am" && half != "pm") || *hour < 1 || *hour > 12) return {};
  return (((*hour % 12) + (half == "pm" ? 12 : 0)) * 60) + *minute;
}

std::optional<Schedule> read_schedule(std::string_view phrase, const std::string& time_zone, Time now) {
  // The reader drops the points of "p.m.", which would make 15 hours of "1.5 hours".
  for (std::size_t at = phrase.find('.'); at != std::string_view::npos; at = phrase.find('.', at + 1)) {
    if (number_in(phrase.substr(at + 1, 1))) return {};
  }
  return Reader(phrase, time_zone, now).read();
}

bool is_recurrence(const Value& recurrence) {
  const Value& days = recurrence["weekdays"];
  const auto is_weekday = [](const Value& day) { return std::ranges::count(weekday_names, day.text()) > 0; };
  if (!days.is_null() && (recurrence["frequency"] != "weekly" || !days.is_list())) return false;
  const std::string_view frequency = recurrence["frequency"].text();
  return !frequency.empty() && is_listed(frequency, "daily weekly monthly yearly") &&
         std::ranges::all_of(days.items(), is_weekday);
}

Time next_occurrence(const Schedule& schedule, const std::string& time_zone, Time after) {
  const absl::TimeZone zone = zone_named(time_zone);
  const absl::CivilSecond first = local(schedule.first, zone);
  const absl::CivilDay first_day(first);
  for (absl::CivilDay day = std::max(first_day, absl::CivilDay(local(after, zone)));; ++day) {
    if (!falls_on(schedule.recurrence, first_day, day)) continue;
    const Time time = instant(absl::CivilSecond(day) + (first - absl::CivilSecond(first_day)), zone);
    if (time > after) return time;
  }
}

}  // namespace sandlot::slack
