#include "services/google/calendar/store/saving.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <optional>
#include <set>
#include <span>
#include <string>
#include <utility>
#include <vector>

#include "base/text.hpp"
#include "services/common/objects.hpp"
#include "services/google/calendar/store/agenda.hpp"
#include "services/google/calendar/store/collections.hpp"
#include "services/google/calendar/store/copies.hpp"
#include "services/google/calendar/store/sight.hpp"
#include "services/google/calendar/time/losses.hpp"
#include "services/google/core/records.hpp"

namespace sandlot::google::calendar {
namespace {

constexpr std::size_t most_readable_occurrences = 100;

Value readable_occurrences(const World& world, const Value& event) {
  const Window recent{.from = is_series(event) ? world.blueprint().start - std::chrono::weeks(1) : distant_past};
  std::vector<Value> starts;
  for (const Span& span : spans_in(event, Zone(), recent, most_readable_occurrences)) {
    starts.emplace_back(format_time(span.start));
  }
  return Value::list(std::move(starts));
}

Value with_readable_fields(const World& world, const Value& event) {
  const Value& organizer = event["organizer"]["email"];
  const auto emails = [&](std::string_view reply) {
    std::vector<Value> found;
    for (const Value& each : event["attendees"].items()) {
      if (reply.empty() ? each["email"] != organizer : each["responseStatus"] == reply) found.push_back(each["email"]);
    }
    return Value::list(std::move(found));
  };
  const auto is_outside = [&](const Value& attendee) { return is_outsider(world, attendee["email"].text()); };
  const Span span = span_of(event);
  return event.with(Value::object({{"title", event["summary"].text()},
                                   {"calendar_name", world.find(calendars(), event["calendar"].text())["summary"]},
                                   {"organizer_email", organizer},
                                   {"guests", emails("")},
                                   {"accepted", emails("accepted")},
                                   {"declined", emails("declined")},
                                   {"tentative", emails("tentative")},
                                   {"awaited", emails("needsAction")},
                                   {"starts_at", format_time(span.start)},
                                   {"ends_at", format_time(span.end)},
                                   {"occurrences", readable_occurrences(world, event)},
                                   {"is_all_day", span.is_all_day},
                                   {"is_recurring", is_series(event)},
                                   {"is_private", is_private(event)},
                                   {"is_external", is_outsider(world, organizer.text()) ||
                                                       std::ranges::any_of(event["attendees"].items(), is_outside)},
                                   {"all_text", all_text_of(event)}}));
}

/// Cancelling moves the record, so that checks see it as deleted.
Value put_event(Transaction& tx, const Value& event, bool was_live) {
  const Value record = with_readable_fields(tx.world(), event);
  const Value& key = record["key"];
  const Collection& other = is_cancelled(record) ? events() : cancelled_events();
  if (!tx.find(other, key.text()).is_null()) {
    tx.erase(other, key.text(), is_cancelled(record) ? Authorship::direct : Authorship::derived);
  }
  if (!is_cancelled(record)) return tx.put(events(), key, record);
  return tx.put(cancelled_events(), key, record, was_live ? Authorship::echoed : Authorship::direct);
}

void touch_copies(Transaction& tx, const Value& before, const Value& after) {
  const std::set<std::string> present = holders_of(tx.world(), after);
  const Value agenda = agenda_fields(after);
  std::set<std::string> holders = present;
  holders.merge(holders_of(tx.world(), before));
  const bool is_reshaped = !before.is_null() && (is_series(before) ? is_rescheduled(before, after) : is_series(after));
  for (const std::string& calendar : holders) {
    const std::string feed = events_feed(calendar);
    const Value mark = tx.find(marks(), key_in(feed, after["id"].text()));
    // Ids are unique only within a calendar, so a guest may already have another event with this one.
    if (!mark.is_null() && mark["event"] != after["key"]) continue;
    const Value reshaped = is_reshaped ? Value(tx.next(marks().name)) : mark["reshaped"];
    const bool follows = present.contains(calendar) && after["guest_copies"][calendar]["start"].is_null();
    touch(tx, feed, after["id"].text(),
          compact({{"event", after["key"]}, {"reshaped", reshaped}}).with(follows ? agenda : without_times(agenda)));
  }
}

/// What the organizer changes overwrites what guests had changed for themselves.
Value with_guest_copies_renewed(const Value& before, const Value& after) {
  const bool has_moved = is_rescheduled(before, after);
  std::vector<Member> copies;
  for (auto [guest, own] : after["guest_copies"].members()) {
    for (const std::string_view name : split(shared_fields, ' ')) {
      if (before[name] != after[name]) own = own.without(name);
    }
    if (has_moved) own = own.without("status").without("start").without("end");
    if (own.size() > 0 && !attendee_of(after, guest.text()).is_null()) copies.push_back({guest, own});
  }
  return assign(after, "guest_copies", only_if(!copies.empty(), Value::object(copies)));
}

/// An exception follows its series in all that it had not changed.
Value following(Value exception, const Value& before, const Value& after) {
  const std::string names = fmt::format("{} {} {} {} calendar organizer source extendedProperties", shared_fields,
                                        personal_fields, permission_fields, typed_fields);
  for (const std::string_view name : split(names, ' ')) {
    if (is_listed(name, "start end recurrence") || exception[name] != before[name]) continue;
    exception = assign(exception, name, after[name]);
  }
  const Time start = time_of(exception["originalStartTime"]);
  if (span_of(exception) == span_of(occurrence_of(before, start))) {
    exception = assign_all(exception, "start end", occurrence_of(after, start));
  }
  for (const Value* series : {&before, &after}) {
    for (const Value& attendee : (*series)["attendees"].items()) {
      const std::string_view email = attendee["email"].text();
      const Value was = attendee_of(before, email);
      const bool is_concerned = was.is_null() || !attendee_of(exception, email).is_null();
      if (is_concerned && was != attendee_of(after, email)) {
        exception = with_attendee(exception, email, attendee_of(after, email));
      }
      if (const Value& own = after["guest_copies"][email]; own != before["guest_copies"][email]) {
        exception = exception.with("guest_copies", assign(exception["guest_copies"], email, own));
      }
    }
  }
  if (before["status"] != after["status"] && (!is_cancelled(exception) || exception["went_with_series"].is_true())) {
    exception =
        assign(exception.with("status", after["status"]), "went_with_series", only_if(is_cancelled(after), true));
  }
  return exception;
}

/// Returns the series with the `changed_occurrences` that are left. An exception goes when its occurrence does.
Value carry_to_exceptions(Transaction& tx, std::string_view author, const Value& before, const Value& after) {
  std::optional<Schedule> schedule;
  if (is_series(after) && span_of(after).is_all_day == span_of(before).is_all_day) schedule.emplace(after);
  std::set<std::string> kept;
  for (const Value& exception : exceptions_of(tx.world(), before)) {
    const Time start = time_of(exception["originalStartTime"]);
    if (schedule && schedule->has(start)) {
      kept.insert(format_time(start));
      save_event(tx, author, exception, following(exception, before, after));
    } else {
      tx.erase(is_cancelled(exception) ? cancelled_events() : events(), exception["key"].text(),
               is_cancelled(exception) ? Authorship::derived : Authorship::direct);
      touch_copies(tx, exception, exception);
    }
  }
  return assign(after, "changed_occurrences", only_if(is_series(after), Value::list({kept.begin(), kept.end()})));
}

/// Stores an occurrence that its series only implied, so that checks see its cancelling as a deletion.
void make_explicit(Transaction& tx, const Value& occurrence, const Value& series) {
  const Value record = with_readable_fields(tx.world(), occurrence);
  tx.put_implied(events(), record["key"], record, series);
}

/// To checks, the occurrences that an EXDATE or a shorter rule takes away are cancelled like any other. The API knows
/// nothing of them, so their keys are on no calendar.
void cancel_lost_occurrences(Transaction& tx, const Value& before, const Value& after) {
  const std::vector<Time> lost = lost_starts(before, after);
  const auto recent = std::ranges::lower_bound(lost, tx.world().blueprint().start - std::chrono::weeks(1));
  const std::size_t count = std::min(lost.size(), most_readable_occurrences);
  const std::size_t first = std::min(static_cast<std::size_t>(recent - lost.begin()), lost.size() - count);
  for (const Time start : std::span(lost).subspan(first, count)) {
    Value occurrence = occurrence_of(before, start);
    occurrence = occurrence.with("key", key_in("lost", occurrence["key"].text()));
    make_explicit(tx, occurrence, before);
    put_event(tx, occurrence.with("status", "cancelled"), true);
  }
}

void note_exception(Transaction& tx, const Value& exception) {
  const Value series = series_of(tx.world(), exception);
  const Value start = format_time(time_of(exception["originalStartTime"]));
  if (series["changed_occurrences"].contains(start)) return;
  put_event(tx, series.with("changed_occurrences", series["changed_occurrences"].appended(start)), false);
}

/// The calendar shows differently in the lists that have it.
void touch_lists(Transaction& tx, std::string_view calendar) {
  for (const Account& account : accounts(tx.world())) {
    if (!tx.find(list_entries(), key_in(account.email, calendar)).is_null())
      touch(tx, list_feed(account.email), calendar);
  }
}

}  // namespace

Value add_calendar(Transaction& tx, const Value& details, std::string_view owner) {
  Value calendar = store_calendar(
      tx,
      Value::object({{"owner", owner}, {"is_primary", details["id"] == owner}, {"is_room", false}, {"by_agent", false}})
          .with(details));
  store_rule(tx, calendar, fmt::format("user:{}", owner), Role::owner, Authorship::derived);
  store_list_entry(tx, owner, details["id"].text(), Value::object({{"selected", true}}), Authorship::derived);
  return calendar;
}

Value store_calendar(Transaction& tx, const Value& calendar) {
  if (!tx.find(calendars(), calendar["id"].text()).is_null()) touch_lists(tx, calendar["id"].text());
  const std::string text = fmt::format("{}\n{}\n{}", calendar["summary"].text(), calendar["description"].text(),
                                       calendar["location"].text());
  return tx.put(calendars(), calendar["id"], calendar.with("all_text", trim(text)));
}

Value store_rule(Transaction& tx, const Value& calendar, std::string_view id, Role role, Authorship authorship) {
  const std::string_view type = id.substr(0, id.find(':'));
  const std::string_view name = id.substr(id.find(':') + 1);
  const bool is_public = id == "default";
  const bool is_outside =
      is_public || is_external(tx.world(), type == "domain" ? fmt::format("@{}", name) : std::string(name));
  const Value rule = compact({{"id", id},
                              {"calendar", calendar["id"]},
                              {"calendar_name", calendar["summary"]},
                              {"role", name_of(role)},
                              {"type", type},
                              {type == "domain" ? "domain" : "email", only_if(!is_public, name)},
                              {"is_public", is_public},
                              {"is_external", is_outside}});
  const std::string key = key_in(calendar["id"].text(), id);
  if (role != Role::none) {
    tx.put(rules(), key, rule, authorship);
  } else if (!tx.find(rules(), key).is_null()) {
    tx.erase(rules(), key, authorship);
  }
  touch(tx, rules_feed(calendar["id"].text()), id);
  return rule;
}

void store_list_entry(Transaction& tx, std::string_view email, std::string_view calendar, const Value& settings,
                      Authorship authorship) {
  if (settings.is_null()) {
    tx.erase(list_entries(), key_in(email, calendar), authorship);
  } else {
    tx.put(list_entries(), key_in(email, calendar), settings.with("id", calendar).with("owner", email), authorship);
  }
  touch(tx, list_feed(email), calendar);
}

Value organizer_of(const Value& calendar) {
  return compact(
      {{"email", calendar["id"]}, {"displayName", only_if(!calendar["is_primary"].is_true(), calendar["summary"])}});
}

Value new_event(Transaction& tx, const Value& calendar, std::string_view creator, Value id, const Value& fields) {
  if (id.is_null()) id = draw_id(tx, events().name, 26, alphabet::base32hex);
  return Value::object({{"id", id},
                        {"key", key_in(calendar["id"].text(), id.text())},
                        {"calendar", calendar["id"]},
                        {"iCalUID", id.string() + "@google.com"},
                        {"created", format_millis(tx.now())},
                        {"updated", format_millis(tx.now())},
                        {"creator", Value::object({{"email", creator}})},
                        {"organizer", organizer_of(calendar)},
                        {"sequence", 0}})
      .with(fields);
}

Value store_event(Transaction& tx, const Value& before, const Value& after) {
  const bool needs_list = is_series(after) && after["changed_occurrences"].is_null();
  touch_copies(tx, before, after);
  return put_event(tx, needs_list ? after.with("changed_occurrences", Value::list()) : after,
                   !before.is_null() && !is_cancelled(before));
}

Value save_event(Transaction& tx, std::string_view author, const Value& before, Value after) {
  if (after == before) return before;
  if (!before.is_null()) {
    after = with_guest_copies_renewed(before, after);
    if (is_rescheduled(before, after) || is_cancelled(before) != is_cancelled(after)) {
      after = after.with("sequence", std::max(after["sequence"].integer(), before["sequence"].integer() + 1));
    }
    if (after.without("reminders") != before.without("reminders"))
      after = after.with("updated", format_millis(tx.now()));
    if (is_series(before) && !is_cancelled(before) && !is_cancelled(after) && is_rescheduled(before, after))
      cancel_lost_occurrences(tx, before, after);
    if (is_series(before)) after = carry_to_exceptions(tx, author, before, after);
    if (is_cancelled(after) && is_occurrence(before) && find_stored(tx.world(), before["key"].text()).is_null())
      make_explicit(tx, before, series_of(tx.world(), before));
  }
  Value stored = store_event(tx, before, after);
  if (is_occurrence(stored)) note_exception(tx, stored);
  disclose_event(tx, author, before, stored);
  return stored;
}

bool is_rescheduled(const Value& before, const Value& after) {
  return span_of(before) != span_of(after) || before["recurrence"] != after["recurrence"] ||
         (is_series(after) && before["start"]["timeZone"] != after["start"]["timeZone"]);
}

}  // namespace sandlot::google::calendar
