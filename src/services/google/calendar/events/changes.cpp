#include "services/google/calendar/events/changes.hpp"

#include <utility>
#include <vector>

#include "base/text.hpp"
#include "services/common/objects.hpp"
#include "services/google/calendar/events/content.hpp"
#include "services/google/calendar/events/notices.hpp"
#include "services/google/calendar/events/replies.hpp"
#include "services/google/calendar/store/collections.hpp"
#include "services/google/calendar/store/copies.hpp"
#include "services/google/calendar/store/saving.hpp"
#include "services/google/core/errors.hpp"

namespace sandlot::google::calendar {
namespace {

Refusal not_the_organizer() {
  return failure(403, "forbiddenForNonOrganizer",
                 "Shared properties can only be changed by the organizer of the event.", "calendar");
}

Value with_own_copy(const Value& event, std::string_view calendar, const Value& own) {
  const Value copies = assign(event["guest_copies"], calendar, only_if(own.size() > 0, own));
  return assign(event, "guest_copies", only_if(copies.size() > 0, copies));
}

/// The event with the reply that `fields` has for a calendar, if both list it.
Value with_reply_from(const Value& event, std::string_view calendar, const Value& fields) {
  const Value own = attendee_of(event, calendar);
  const Value sent = attendee_of(fields, calendar);
  if (own.is_null() || sent.is_null()) return event;
  return with_attendee(event, calendar, assign_all(own, "responseStatus comment additionalGuests", sent));
}

Value with_guests_changed_by_guest(Value event, const Value& seen, const Value& fields) {
  const bool can_modify = event["guestsCanModify"].is_true();
  for (const Value& attendee : fields["attendees"].items()) {
    if (!attendee_of(event, attendee["email"].text()).is_null()) continue;
    if (!can_modify && event["guestsCanInviteOthers"] == false) throw not_the_organizer();
    event = with_attendee(event, attendee["email"].text(), attendee.with("responseStatus", "needsAction"));
  }
  for (const Value& attendee : seen["attendees"].items()) {
    const std::string_view email = attendee["email"].text();
    if (can_modify && attendee_of(fields, email).is_null()) event = with_attendee(event, email, {});
  }
  return event;
}

Value edited_by_guest(Value event, std::string_view calendar, const Value& fields, bool only_reply) {
  const Value seen = copy_on(event, calendar);
  if (pick(fields, permission_fields) != pick(seen, permission_fields)) throw not_the_organizer();
  const bool can_modify = event["guestsCanModify"].is_true();
  if (!can_modify && (is_series(seen) || is_series(fields)) && is_rescheduled(seen, fields)) throw not_the_organizer();
  Value own = Value::object().with(event["guest_copies"][calendar]);
  for (const std::string_view name : split(shared_fields, ' ')) {
    if (fields[name] == seen[name]) continue;
    if (can_modify) event = assign(event, name, fields[name]);
    own = fields[name] == event[name] ? own.without(name) : own.with(name, fields[name]);
  }
  // The two ends stay together, so that the organizer's moving one cannot turn a copy inside out.
  if (own.find("start") != nullptr || own.find("end") != nullptr) own = own.with(pick(fields, "start end"));
  for (const std::string_view name : split(personal_fields, ' ')) {
    if (fields[name] != seen[name]) own = own.with(name, fields[name]);
  }
  own = assign(is_cancelled(fields) ? own : own.without("status"), "private", fields["extendedProperties"]["private"]);
  const Value properties = assign_all(event["extendedProperties"], "shared", fields["extendedProperties"]);
  event = with_own_copy(assign(event, "extendedProperties", only_if(properties.size() > 0, properties)), calendar, own);
  event = with_reply_from(event, calendar, fields);
  if (is_cancelled(fields) && !is_cancelled(seen)) event = removed_from(event, calendar);
  return only_reply ? event : with_guests_changed_by_guest(event, seen, fields);
}

/// Guests answer again when an event moves, unless the same call answers for them.
Value with_replies_reset(const Value& before, const Value& after, std::string_view editor) {
  if (span_of(before) == span_of(after) || after["attendees"].is_null()) return after;
  std::vector<Value> attendees;
  for (const Value& each : after["attendees"].items()) {
    const bool is_stale = each["responseStatus"] == attendee_of(before, each["email"].text())["responseStatus"];
    const bool is_guest = each["email"] != after["organizer"]["email"] && each["email"] != editor;
    attendees.push_back(is_stale && is_guest ? each.with("responseStatus", "needsAction").without("comment") : each);
  }
  return after.with("attendees", Value::list(std::move(attendees)));
}

}  // namespace

Value edited_on(const Value& event, std::string_view calendar, const Value& fields, bool only_reply) {
  if (event["calendar"] != calendar) {
    return with_replies_reset(event, edited_by_guest(event, calendar, fields, only_reply), calendar);
  }
  Value after = with_fields(event, fields);
  if (only_reply) after = with_reply_from(assign_all(after, "attendees", event), calendar, fields);
  return with_replies_reset(event, after, calendar);
}

Value removed_from(const Value& event, std::string_view calendar) {
  if (event["calendar"] == calendar) return event.with("status", "cancelled");
  return with_own_copy(with_reply(event, calendar, "declined"), calendar,
                       event["guest_copies"][calendar].with("status", "cancelled"));
}

Value with_reply(const Value& event, std::string_view email, std::string_view reply, const Value& comment) {
  return with_attendee(event, email,
                       attendee_of(event, email).with(compact({{"responseStatus", reply}, {"comment", comment}})));
}

Value publish(Transaction& tx, const Account& author, const Value& before, const Value& after,
              std::string_view updates) {
  if (after == before) return before;
  const Value stored = save_event(tx, author.email, before, send_notices(tx, author, before, after, updates));
  answer_automatically(tx, before, stored);
  return find_stored(tx.world(), stored["key"].text());
}

}  // namespace sandlot::google::calendar
