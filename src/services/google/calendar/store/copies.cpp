#include "services/google/calendar/store/copies.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <utility>

#include "services/common/objects.hpp"
#include "services/common/paging.hpp"
#include "services/google/calendar/store/agenda.hpp"
#include "services/google/calendar/store/collections.hpp"
#include "services/google/core/records.hpp"

namespace sandlot::google::calendar {
namespace {

bool is_on(const Value& event, std::string_view calendar) {
  return event["calendar"] == calendar || (!event["privateCopy"].is_true() && !attendee_of(event, calendar).is_null());
}

Value marked_event(const World& world, std::string_view calendar, std::string_view id) {
  return find_stored(world, world.find(marks(), key_in(events_feed(calendar), id))["event"].text());
}

bool takes_up_time(const Value& copy, std::string_view calendar) {
  return !is_cancelled(copy) && copy["transparency"] != "transparent" &&
         attendee_of(copy, calendar)["responseStatus"] != "declined";
}

}  // namespace

Value attendee_of(const Value& event, std::string_view email) {
  for (const Value& attendee : event["attendees"].items()) {
    if (attendee["email"].text() == email) return attendee;
  }
  return {};
}

Value with_attendee(const Value& event, std::string_view email, const Value& attendee) {
  std::vector<Value> all(event["attendees"].items().begin(), event["attendees"].items().end());
  const auto place = std::ranges::find_if(all, [&](const Value& each) { return each["email"].text() == email; });
  (place != all.end() ? *place : all.emplace_back()) = attendee;
  std::erase(all, Value());
  return assign(event, "attendees", only_if(!all.empty(), Value::list(all)));
}

std::set<std::string> holders_of(const World& world, const Value& event) {
  if (event.is_null()) return {};
  std::set<std::string> holders{event["calendar"].string()};
  if (event["privateCopy"].is_true()) return holders;
  for (const Value& attendee : event["attendees"].items()) {
    if (!world.find(calendars(), attendee["email"].text()).is_null()) holders.insert(attendee["email"].string());
  }
  return holders;
}

Value find_stored(const World& world, std::string_view key) {
  const Value live = world.find(events(), key);
  return live.is_null() ? world.find(cancelled_events(), key) : live;
}

Value series_of(const World& world, const Value& occurrence) {
  const std::string_view key = occurrence["key"].text();
  return is_occurrence(occurrence) ? find_stored(world, key.substr(0, key.rfind('_'))) : Value();
}

std::vector<Value> exceptions_of(const World& world, const Value& series) {
  const std::string prefix = series["key"].string() + "_";
  std::vector<Value> all = records_under(world.records(events()), prefix);
  for (const Value& each : records_under(world.records(cancelled_events()), prefix)) all.push_back(each);
  return all;
}

Value occurrence_of(const Value& series, Time start) {
  const Span first = span_of(series);
  const std::string stamp = format_stamp(start, first.is_all_day);
  const Value moment = moment_like(series["start"], start);
  return assign_all(series, "recurrence occurrences changed_occurrences created_seq", {})
      .with(Value::object({{"id", fmt::format("{}_{}", series["id"].text(), stamp)},
                           {"key", fmt::format("{}_{}", series["key"].text(), stamp)},
                           {"start", moment},
                           {"end", moment_like(series["end"], start + (first.end - first.start))},
                           {"recurringEventId", series["id"]},
                           {"originalStartTime", moment}}));
}

Value find_event(const World& world, std::string_view calendar, std::string_view id) {
  Value stored = marked_event(world, calendar, id);
  const std::size_t cut = id.rfind('_');
  if (!stored.is_null() || cut == std::string_view::npos) return stored;
  const Value series = marked_event(world, calendar, id.substr(0, cut));
  const auto stamp = parse_stamp(id.substr(cut + 1));
  if (!is_series(series) || !stamp || !Schedule(series).has(Zone().instant(stamp->local))) return {};
  const Value occurrence = occurrence_of(series, Zone().instant(stamp->local));
  if (occurrence["id"] != id) return {};
  stored = find_stored(world, occurrence["key"].text());
  return stored.is_null() ? occurrence : stored;
}

Value copy_on(const Value& event, std::string_view calendar) {
  if (event["calendar"] == calendar) return event;
  if (!is_on(event, calendar)) {
    return pick(event, "id key start end recurrence changed_occurrences recurringEventId originalStartTime updated")
        .with("status", "cancelled")
        .with("is_gone", true);
  }
  const Value& own = event["guest_copies"][calendar];
  const Value properties = compact({{"private", own["private"]}, {"shared", event["extendedProperties"]["shared"]}});
  Value copy = assign(event, "extendedProperties", only_if(properties.size() > 0, properties))
                   .without("colorId")
                   .with("reminders", Value::object({{"useDefault", true}}));
  for (const auto& [name, value] : own.members()) copy = assign(copy, name.text(), value);
  if (event["guestsCanSeeOtherGuests"] != false) return copy;
  return copy.with("attendees", Value::list({attendee_of(event, calendar)}));
}

std::vector<Listed> events_on(const World& world, std::string_view calendar) {
  std::vector<Listed> all;
  visit_by_id(world, calendar, {}, [&](const Listed& listed) {
    all.push_back(listed);
    return true;
  });
  return all;
}

bool shows_details(const Value& copy, Role role) {
  if (is_private(copy)) return role >= Role::writer;
  return role >= (copy["visibility"] == "public" ? Role::free_busy_reader : Role::reader);
}

std::vector<Span> busy_times(const World& world, std::string_view calendar, const Window& window,
                             std::string_view ignored) {
  constexpr std::size_t unlimited = SIZE_MAX / 2;
  const Zone zone = Zone::named(world.find(calendars(), calendar)["timeZone"].text());
  std::vector<Span> spans;
  for (const auto& [event, mark] : events_during(world, calendar, window)) {
    const Value copy = copy_on(event, calendar);
    if (!takes_up_time(copy, calendar) || event["key"] == ignored) continue;
    for (const Span& span : spans_in(copy, zone, window, unlimited)) spans.push_back(placed(span, zone));
  }
  std::ranges::sort(spans, {}, &Span::start);
  std::vector<Span> merged;
  for (const Span& span : spans) {
    const Span part{std::max(span.start, window.from), std::min(span.end, window.to)};
    if (!merged.empty() && part.start <= merged.back().end) {
      merged.back().end = std::max(merged.back().end, part.end);
    } else if (part.start < part.end) {
      merged.push_back(part);
    }
  }
  return merged;
}

}  // namespace sandlot::google::calendar
