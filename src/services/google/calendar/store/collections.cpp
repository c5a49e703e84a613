#include "services/google/calendar/store/collections.hpp"

#include <utility>

#include "base/text.hpp"
#include "services/common/objects.hpp"
#include "services/google/calendar/store/agenda.hpp"
#include "services/google/core/records.hpp"

namespace sandlot::google::calendar {
namespace {

using expr::Shape;

Shape record(std::string name, std::initializer_list<std::pair<Shape, std::string_view>> kinds) {
  return Shape::record(std::move(name), declare(kinds));
}

Collection events_named(std::string name) {
  const Shape text = Shape::string();
  const Shape attendee = record("an attendee", {{email_shape(), "email"},
                                                {Shape::string("reply to an invitation"), "responseStatus"},
                                                {text, "displayName comment"},
                                                {Shape::boolean(), "optional resource"},
                                                {Shape::integer(), "additionalGuests"}});
  return {.name = std::move(name),
          .fields = declare(
              {{text,
                "id key iCalUID title summary description location colorId recurringEventId hangoutLink transparency "
                "visibility eventType calendar calendar_name all_text"},
               {Shape::string("label of an event"), "label"},
               {Shape::string("status of an event"), "status"},
               {email_shape(), "organizer_email"},
               {Shape::list(email_shape()), "guests accepted declined tentative awaited notified"},
               {Shape::list(attendee), "attendees"},
               {record("a person", {{email_shape(), "email"}, {text, "displayName"}}), "creator organizer"},
               {record("a time", {{text, "date timeZone"}, {Shape::timestamp(), "dateTime"}}),
                "start end originalStartTime"},
               {Shape::timestamp(), "created updated starts_at ends_at"},
               {Shape::list(Shape::timestamp()), "occurrences changed_occurrences"},
               {Shape::list(text), "recurrence"},
               {Shape::integer(), "sequence"},
               {Shape::boolean(),
                "anyoneCanAddSelf endTimeUnspecified guestsCanInviteOthers guestsCanModify guestsCanSeeOtherGuests "
                "privateCopy is_all_day is_recurring is_private is_external went_with_series"},
               {Shape(),
                "attachments birthdayProperties conferenceData extendedProperties focusTimeProperties "
                "outOfOfficeProperties reminders source workingLocationProperties guest_copies"}}),
          .headline = {"title", "starts_at", "guests"}};
}

}  // namespace

const Collection& calendars() {
  static const Collection collection{
      .name = "google.calendars",
      .fields = declare({{Shape::string(), "id summary description location timeZone all_text"},
                         {Shape::string("label of a calendar"), "label"},
                         {email_shape(), "owner"},
                         {Shape::boolean(), "is_primary is_room by_agent"}}),
      .headline = {"summary", "owner"}};
  return collection;
}

const Collection& rules() {
  static const Collection collection{.name = "google.calendar_rules",
                                     .fields = declare({{Shape::string(), "id calendar calendar_name type domain"},
                                                        {Shape::string("role on a calendar"), "role"},
                                                        {email_shape(), "email"},
                                                        {Shape::boolean(), "is_public is_external"}}),
                                     .headline = {"calendar_name", "id", "role"}};
  return collection;
}

const Collection& list_entries() {
  static const Collection collection{
      .name = "google.calendar_list",
      .fields = declare({{Shape::string(), "id summaryOverride colorId backgroundColor foregroundColor"},
                         {email_shape(), "owner"},
                         {Shape::boolean(), "hidden selected"},
                         {Shape(), "defaultReminders notificationSettings"}}),
      .headline = {"owner", "id"}};
  return collection;
}

const Collection& events() {
  static const Collection collection = events_named("google.events");
  return collection;
}

const Collection& cancelled_events() {
  static const Collection collection = events_named("google.cancelled_events");
  return collection;
}

const Collection& marks() {
  static const Collection collection{.name = "google.calendar_marks", .indexes = mark_indexes(), .hidden = true};
  return collection;
}

std::string events_feed(std::string_view calendar) { return key_in("events", calendar); }
std::string rules_feed(std::string_view calendar) { return key_in("rules", calendar); }
std::string list_feed(std::string_view email) { return key_in("list", email); }

void touch(Transaction& tx, std::string_view feed, std::string_view id, const Value& more) {
  tx.put(marks(), key_in(feed, id),
         Value::object({{"feed", feed}, {"id", id}, {"revision", tx.next(marks().name)}}).with(more));
}

Value assign(const Value& object, std::string_view key, const Value& value) {
  return value.is_null() ? Value::object().with(object).without(key) : object.with(key, value);
}

Value pick(const Value& object, std::string_view names) { return assign_all({}, names, object); }

Value assign_all(const Value& object, std::string_view names, const Value& source) {
  std::vector<Member> members;
  for (const Member& member : object.members()) {
    if (!is_listed(member.key.text(), names)) members.push_back(member);
  }
  for (const Member& member : source.members()) {
    if (is_listed(member.key.text(), names)) members.push_back(member);
  }
  return compact(std::move(members));
}

}  // namespace sandlot::google::calendar
