#pragma once

#include <string_view>

#include "services/google/calendar/store/access.hpp"

/// Every write to a calendar, a rule, a list or an event.
namespace sandlot::google::calendar {

/// `details` has its `id`, `summary` and `timeZone`. The owner gets a rule, and an entry in their list.
Value add_calendar(Transaction& tx, const Value& details, std::string_view owner);
Value store_calendar(Transaction& tx, const Value& calendar);

/// Gives a role to "user:ADDRESS", "group:ADDRESS", "domain:NAME" or "default". With none, the rule is deleted.
Value store_rule(Transaction& tx, const Value& calendar, std::string_view id, Role role,
                 Authorship authorship = Authorship::direct);

/// Null `settings` take the calendar off the list.
void store_list_entry(Transaction& tx, std::string_view email, std::string_view calendar, const Value& settings,
                      Authorship authorship = Authorship::direct);

/// A new event of a calendar's, from the fields that `checked_event` returned. Its id is drawn if it is null.
Value new_event(Transaction& tx, const Value& calendar, std::string_view creator, Value id, const Value& fields);
/// An event's `organizer`, if it is on this calendar.
Value organizer_of(const Value& calendar);

/// Adds the readable fields, and puts it on its guests' calendars. That is all that seeding needs.
Value store_event(Transaction& tx, const Value& before, const Value& after);
/// Stores a change with all that follows from it: for the exceptions of a series, for guests' copies and replies, and
/// for disclosures. `before` is null for a new event, and may be an occurrence that was not stored.
Value save_event(Transaction& tx, std::string_view author, const Value& before, Value after);

/// Whether the times differ.
bool is_rescheduled(const Value& before, const Value& after);

}  // namespace sandlot::google::calendar
