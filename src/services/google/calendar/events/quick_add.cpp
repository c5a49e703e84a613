#include "services/google/calendar/events/quick_add.hpp"

#include <re2/re2.h>

#include <optional>
#include <string>

#include "base/text.hpp"
#include "services/google/core/errors.hpp"

namespace sandlot::google::calendar {
namespace {

namespace chrono = std::chrono;

Refusal not_understood() {
  return unsupported(
      "this phrase in quickAdd. It knows today, tomorrow, a weekday, \"June 3\" or \"2026-06-03\"; \"3pm\", \"15:00\" "
      "or "
      "\"3pm-4:30pm\"; and \"for 45 minutes\"");
}

/// Takes the first match out of the text, and fills in its groups.
bool take(std::string& text, const RE2& pattern, auto&... groups) {
  return RE2::PartialMatch(text, pattern, &groups...) && RE2::Replace(&text, pattern, "");
}

std::optional<chrono::local_days> take_day(std::string& text, chrono::local_days today) {
  static const RE2 relative(R"((?i)\s*\b(today|tomorrow)\b)");
  static const RE2 iso(R"((?i)\s*\b(?:on )?(\d{4}-\d\d-\d\d)\b)");
  static const RE2 named(
      R"((?i)\s*\b(?:on )?(jan(?:uary)?|feb(?:ruary)?|mar(?:ch)?|apr(?:il)?|may|june?|july?|aug(?:ust)?|sep(?:tember)?|)"
      R"(oct(?:ober)?|nov(?:ember)?|dec(?:ember)?) (\d\d?)(?:st|nd|rd|th)?\b(?:,? (\d{4})\b)?)");
  static const RE2 weekday(R"((?i)\s*\b(?:on )?((?:mon|tues|wednes|thurs|fri|satur|sun)day)\b,?)");
  std::string word;
  std::string year;
  unsigned number = 0;
  std::optional<chrono::local_days> day;
  if (take(text, weekday, word)) day = today + (*parse_weekday(word) - chrono::weekday(today));
  if (take(text, relative, word)) return today + chrono::days(equals_ignoring_case(word, "today") ? 0 : 1);
  if (take(text, iso, word)) {
    const auto date = parse_date(word);
    if (!date) throw not_understood();
    return chrono::floor<chrono::days>(Zone().local(*date));
  }
  if (!take(text, named, word, number, year)) return day;
  const std::size_t month =
      (std::string_view("janfebmaraprmayjunjulaugsepoctnovdec").find(to_lower(word.substr(0, 3))) / 3) + 1;
  const chrono::year_month_day now(today);
  chrono::year_month_day date(year.empty() ? now.year() : chrono::year(static_cast<int>(*parse_decimal(year))),
                              chrono::month(static_cast<unsigned>(month)), chrono::day(number));
  if (year.empty() && date < now) date += chrono::years(1);
  if (!date.ok()) throw not_understood();
  return chrono::local_days(date);
}

/// `half` is "am" or "pm", or empty on a clock of 24 hours.
chrono::minutes time_of_day(int hour, const std::string& minute, const std::string& half) {
  if (half.empty() ? hour > 23 : hour < 1 || hour > 12) throw not_understood();
  if (!half.empty()) hour = (hour % 12) + (equals_ignoring_case(half, "pm") ? 12 : 0);
  return chrono::hours(hour) + chrono::minutes(parse_decimal(minute).value_or(0));
}

struct Hours {
  chrono::minutes from;
  std::optional<chrono::minutes> to;
};

std::optional<Hours> take_hours(std::string& text) {
  static const RE2 range(
      R"((?i)\s*\b(?:at |from )?(\d\d?)(?::([0-5]\d))? ?(am|pm)? ?(?:-|to) ?(\d\d?)(?:(?::([0-5]\d))? ?(am|pm)|:([0-5]\d))\b)");
  static const RE2 single(R"((?i)\s*\b(?:at )?(\d\d?)(?:(?::([0-5]\d))? ?(am|pm)|:([0-5]\d))\b)");
  static const RE2 noon(R"((?i)\s*\b(?:at )?noon\b)");
  int first_hour = 0;
  int hour = 0;
  std::string first_minute;
  std::string first_half;
  std::string minute;
  std::string half;
  std::string plain_minute;
  if (take(text, range, first_hour, first_minute, first_half, hour, minute, half, plain_minute)) {
    const chrono::minutes to = time_of_day(hour, minute + plain_minute, half);
    chrono::minutes from = time_of_day(first_hour, first_minute, first_half.empty() ? half : first_half);
    if (from > to && first_half.empty() && equals_ignoring_case(half, "pm")) from -= chrono::hours(12);
    return Hours{from, to < from ? to + chrono::hours(24) : to};
  }
  if (take(text, single, hour, minute, half, plain_minute))
    return Hours{time_of_day(hour, minute + plain_minute, half)};
  return take(text, noon) ? std::optional(Hours{chrono::hours(12)}) : std::nullopt;
}

}  // namespace

Value read_phrase(std::string_view phrase, Time now, const Zone& zone) {
  static const RE2 lasting(R"((?i)\s*\bfor (\d{1,3}) ?(h|min)(?:ours?|rs?|utes?|s)?\b)");
  static const RE2 other_times(
      R"((?i)\b(every|daily|weekly|monthly|yearly|next|tonight|midnight|morning|afternoon|evening|today|tomorrow|)"
      R"((mon|tues|wednes|thurs|fri|satur|sun)day|(at|in|for|until) \d+|\d+(/\d+|:\d\d| ?[ap]m|st|nd|rd|th)|)"
      R"(\d+ (jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]*|(?-i:UTC|GMT|[BECMP][SD]?T|CES?T|IST))\b)");
  std::string text(phrase);
  const auto today = chrono::floor<chrono::days>(zone.local(now));
  const auto day = take_day(text, today);
  const auto hours = take_hours(text);
  int count = 1;
  std::string unit = "h";
  const bool has_length = take(text, lasting, count, unit);
  if (RE2::PartialMatch(text, other_times) || (day && !hours && has_length)) throw not_understood();
  const auto event = [&](std::string_view kind, const std::string& start, const std::string& end) {
    return Value::object(
        {{"summary", trim(text)}, {"start", Value::object({{kind, start}})}, {"end", Value::object({{kind, end}})}});
  };
  if (day && !hours)
    return event("date", format_date(Zone().instant(*day)), format_date(Zone().instant(*day + chrono::days(1))));
  const Time start = hours ? zone.instant(day.value_or(today) + hours->from) : now;
  const Time end = hours && hours->to ? zone.instant(day.value_or(today) + *hours->to)
                                      : start + chrono::minutes(count * (equals_ignoring_case(unit, "h") ? 60 : 1));
  return event("dateTime", zone.format(start), zone.format(end));
}

}  // namespace sandlot::google::calendar
