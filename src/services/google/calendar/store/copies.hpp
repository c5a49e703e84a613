#pragma once

#include <set>
#include <string>
#include <string_view>
#include <vector>

#include "services/google/calendar/store/access.hpp"
#include "services/google/calendar/time/schedule.hpp"

/// An event is stored once, on its organizer's calendar. What a guest's calendar shows is that record with the guest's
/// entry of `guest_copies` laid over it. An occurrence of a series is stored only once it differs: as an exception.
namespace sandlot::google::calendar {

/// What each calendar keeps for itself.
inline constexpr std::string_view personal_fields = "colorId reminders transparency visibility";
/// What the organizer decides.
inline constexpr std::string_view shared_fields =
    "summary description location start end endTimeUnspecified recurrence conferenceData hangoutLink attachments";
inline constexpr std::string_view permission_fields =
    "anyoneCanAddSelf guestsCanInviteOthers guestsCanModify guestsCanSeeOtherGuests";
inline constexpr std::string_view typed_fields =
    "birthdayProperties focusTimeProperties outOfOfficeProperties workingLocationProperties";

inline bool is_cancelled(const Value& event) { return event["status"] == "cancelled"; }
inline bool is_series(const Value& event) { return !event["recurrence"].is_null(); }
inline bool is_occurrence(const Value& event) { return !event["recurringEventId"].is_null(); }
inline bool is_private(const Value& event) {
  return event["visibility"] == "private" || event["visibility"] == "confidential";
}

/// Null if they are not among its attendees.
Value attendee_of(const Value& event, std::string_view email);
/// The event with this entry for an attendee: in its old place, or at the end. Null removes them.
Value with_attendee(const Value& event, std::string_view email, const Value& attendee);
/// The ids of the calendars that it is on.
std::set<std::string> holders_of(const World& world, const Value& event);

/// Cancelled or not. Null if there is none.
Value find_stored(const World& world, std::string_view key);
Value series_of(const World& world, const Value& occurrence);
/// The stored ones, cancelled or not.
std::vector<Value> exceptions_of(const World& world, const Value& series);
Value occurrence_of(const Value& series, Time start);
/// What has or had this id on a calendar, which may be an occurrence that is not stored. Null if nothing.
Value find_event(const World& world, std::string_view calendar, std::string_view id);

/// The event as a calendar has it. If it is there no longer, the copy is cancelled and has `is_gone`.
Value copy_on(const Value& event, std::string_view calendar);

struct Listed {
  Value event;  ///< Null for an exception that its series has dropped
  Value mark;
};
/// All that a calendar has or had.
std::vector<Listed> events_on(const World& world, std::string_view calendar);

/// Whether someone with this role on a calendar sees more of a copy on it than its times.
bool shows_details(const Value& copy, Role role);

/// When a calendar is busy within a window, in order and merged. The event with the key `ignored` does not count.
std::vector<Span> busy_times(const World& world, std::string_view calendar, const Window& window,
                             std::string_view ignored = {});

}  // namespace sandlot::google::calendar
