#include <string>
#include <utility>

#include "base/text.hpp"
#include "services/common/objects.hpp"
#include "services/google/calendar/endpoints.hpp"
#include "services/google/calendar/events/changes.hpp"
#include "services/google/calendar/events/content.hpp"
#include "services/google/calendar/events/quick_add.hpp"
#include "services/google/calendar/input.hpp"
#include "services/google/calendar/store/agenda.hpp"
#include "services/google/calendar/store/collections.hpp"
#include "services/google/calendar/store/copies.hpp"
#include "services/google/calendar/store/saving.hpp"
#include "services/google/core/addresses.hpp"
#include "services/google/core/records.hpp"

namespace sandlot::google::calendar {
namespace {

using namespace rest::input;

Value shown(const Context& context, const Opened& opened, const Value& event) {
  return Presenter(context, opened).show(copy_on(event, opened.id));
}

/// The event of the path.
Value open_event(const Context& context, const Opened& opened) {
  Value event = find_event(context.tx.world(), opened.id, context.args["eventId"].text());
  if (event.is_null()) throw not_found("Not Found");
  return event;
}

Refusal already_deleted() { return failure(410, "deleted", "Resource has been deleted"); }

Value open_to_change(const Context& context, const Opened& opened) {
  Value event = open_event(context, opened);
  const bool is_out_of_reach =
      is_cancelled(series_of(context.tx.world(), event)) || (event["calendar"] != opened.id && is_cancelled(event));
  if (is_out_of_reach || copy_on(event, opened.id)["is_gone"].is_true()) throw already_deleted();
  require_match(context, shown(context, opened, event)["etag"].text());
  return event;
}

Value commit(Context& context, const Opened& opened, const Value& before, const Value& after) {
  const Value& updates = context.args["sendUpdates"];
  const std::string_view usual = context.args["sendNotifications"].is_true() ? "all" : "none";
  return publish(context.tx, opened.user, before, after, updates.is_null() ? usual : updates.text());
}

Refusal duplicate() { return failure(409, "duplicate", "The requested identifier already exists."); }

Value own_id(const Context& context, const Opened& opened) {
  const std::string_view id = context.args["id"].text();
  if (id.empty()) return {};
  if (id.size() < 5 || id.size() > 1024 || id.find_first_not_of(alphabet::base32hex) != std::string_view::npos) {
    throw invalid("Invalid resource id value.");
  }
  if (!find_event(context.tx.world(), opened.id, id).is_null()) throw duplicate();
  return id;
}

/// The event or series on this calendar with the call's `iCalUID`; null if there is none.
Value find_by_uid(const Context& context, const Opened& opened) {
  if (context.args["iCalUID"].text().empty()) return {};
  for (const auto& [event, mark] : events_with_uid(context.tx.world(), opened.id, context.args["iCalUID"].text())) {
    if (copy_on(event, opened.id)["iCalUID"] == context.args["iCalUID"] && !is_occurrence(event)) return event;
  }
  return {};
}

Value created_from(Context& context, const Opened& opened, const Value& sent) {
  if (!context.args["recurringEventId"].is_null() && !context.args["originalStartTime"].is_null()) {
    throw unsupported("creating an exception with recurringEventId. Change the instance by its own id");
  }
  const Value fields = checked_event(context.tx, opened.calendar, sent, {});
  const Value& uid = context.args["iCalUID"];
  return new_event(context.tx, opened.calendar, opened.user.email, own_id(context, opened), fields)
      .with(compact({{"iCalUID", only_if(!uid.text().empty(), uid)},
                     {"privateCopy", only_if(context.args["privateCopy"].is_true(), true)}}));
}

Reply get(Context& context) {
  const Opened opened = open_events(context, Role::free_busy_reader);
  return unless_unmodified(context, shown(context, opened, open_event(context, opened)));
}

Reply insert(Context& context) {
  const Opened opened = open_events(context, Role::writer);
  const Value event = created_from(context, opened, sent_fields(context));
  if (!find_by_uid(context, opened).is_null()) throw duplicate();
  return shown(context, opened, commit(context, opened, {}, event));
}

Reply quick_add(Context& context) {
  const Opened opened = open_events(context, Role::writer);
  const Value sent = read_phrase(context.args["text"].text(), context.tx.now(), opened.zone());
  const Value fields = checked_event(context.tx, opened.calendar, sent, {});
  const Value event = new_event(context.tx, opened.calendar, opened.user.email, {}, fields);
  return shown(context, opened, commit(context, opened, {}, event));
}

Reply import_event(Context& context) {
  const Opened opened = open_events(context, Role::writer);
  if (context.args["iCalUID"].text().empty()) throw missing("iCalUID");
  const Value sent = sent_fields(context).without("eventType");
  const Value known = find_by_uid(context, opened);
  if (!known.is_null()) {
    if (known["calendar"] != opened.id) throw duplicate();
    const Value after = with_fields(known, checked_event(context.tx, opened.calendar, sent, known));
    return shown(context, opened, publish(context.tx, opened.user, known, after, "none"));
  }
  Value event = created_from(context, opened, sent).with("privateCopy", true);
  static const Outline person(R"({"email": "", "displayName": ""})");
  if (const Value organizer = patched({}, person.read(context.args["organizer"])); !organizer["email"].is_null()) {
    const auto email = plain_address(organizer["email"].text());
    if (!email) throw invalid("Invalid organizer email.");
    event = event.with("organizer", organizer.with("email", *email));
  }
  return shown(context, opened, publish(context.tx, opened.user, {}, event, "none"));
}

Reply change(Context& context, bool merges) {
  const Opened opened = open_events(context, Role::writer);
  const Value event = open_to_change(context, opened);
  const Value fields = edited_fields(context, opened, copy_on(event, opened.id), merges);
  const Value after = edited_on(event, opened.id, fields, context.args["attendeesOmitted"].is_true());
  return shown(context, opened, commit(context, opened, event, after));
}

Reply remove(Context& context) {
  const Opened opened = open_events(context, Role::writer);
  const Value event = open_to_change(context, opened);
  if (is_cancelled(copy_on(event, opened.id))) throw already_deleted();
  commit(context, opened, event, removed_from(event, opened.id));
  return rest::no_content();
}

Reply move(Context& context) {
  const Opened opened = open_events(context, Role::writer);
  const Value event = open_to_change(context, opened);
  const Opened destination = open_events(context, Role::writer, "destination");
  if (is_cancelled(event)) throw already_deleted();
  if (event["calendar"] != opened.id) {
    throw failure(403, "forbiddenForNonOrganizer", "The operation can only be performed by the organizer of the event.",
                  "calendar");
  }
  if (is_occurrence(event)) {
    throw failure(400, "cannotChangeOrganizerOfInstance", "Cannot change the organizer of an instance.", "calendar");
  }
  if (event["eventType"] != "default")
    throw failure(400, "eventTypeRestriction", "Only default events can be moved.", "calendar");
  const Value taken = find_event(context.tx.world(), destination.id, event["id"].text());
  if (!taken.is_null() && taken["key"] != event["key"]) throw duplicate();
  const Value moved = event.with("calendar", destination.id).with("organizer", organizer_of(destination.calendar));
  return shown(context, destination, commit(context, opened, event, moved));
}

std::vector<rest::Input> event_body() {
  std::vector<rest::Input> body{
      text("summary").about("The title"),
      text("description"),
      text("location"),
      object("start").about("dateTime with an offset or a timeZone; or date, for all day"),
      object("end").about("Likewise. It is not part of the event"),
      texts("recurrence").about("RRULE, EXRULE, RDATE and EXDATE lines"),
      objects("attendees").about("Each has an email. The list replaces the one that is there"),
      flag("attendeesOmitted").about("The attendees only give the calendar's own reply"),
      text("status").one_of("confirmed tentative cancelled"),
      text("transparency").one_of("opaque transparent"),
      text("visibility").one_of("default public private confidential"),
      anything("colorId"),
      objects("attachments"),
      integer("sequence"),
      object("gadget").unsupported()};
  const auto add = [&](rest::Input (*make)(std::string_view), std::string_view names) {
    for (const std::string_view name : split(names, ' ')) body.push_back(make(name));
  };
  add(text, "id iCalUID eventType recurringEventId");
  add(object, "reminders conferenceData extendedProperties source organizer originalStartTime");
  add(object, typed_fields);
  add(flag, permission_fields);
  add(flag, "endTimeUnspecified privateCopy");
  for (rest::Input& input : body) input = input.nullable();
  return body;
}

/// These, and the parameters that say whom to mail.
std::vector<rest::Input> and_updates(std::vector<rest::Input> inputs) {
  inputs.insert(inputs.end(),
                {text("sendUpdates").one_of("all externalOnly none").about("Which guests to mail; by default none"),
                 flag("sendNotifications")});
  return inputs;
}

}  // namespace

Endpoints event_endpoints() {
  const auto body = event_body();
  const auto editing = and_updates({integer("conferenceDataVersion"), flag("supportsAttachments"),
                                    integer("maxAttendees"), flag("alwaysIncludeEmail")});
  return {
      {.name = "calendar.events.get",
       .route = "GET /calendar/v3/calendars/{calendarId}/events/{eventId}",
       .summary = "Reads an event, or one instance of a recurring event.",
       .query = {integer("maxAttendees"), text("timeZone"), flag("alwaysIncludeEmail")},
       .handle = get},
      {.name = "calendar.events.insert",
       .route = "POST /calendar/v3/calendars/{calendarId}/events",
       .summary = "Creates an event.",
       .query = and_updates({integer("conferenceDataVersion"), flag("supportsAttachments"), integer("maxAttendees")}),
       .body = body,
       .handle = insert},
      {.name = "calendar.events.quickAdd",
       .route = "POST /calendar/v3/calendars/{calendarId}/events/quickAdd",
       .summary = "Creates an event from a phrase.",
       .query = and_updates({text("text").required()}),
       .gaps = "Only plain English days and times; no place, guests or repetition",
       .handle = quick_add},
      {.name = "calendar.events.import",
       .route = "POST /calendar/v3/calendars/{calendarId}/events/import",
       .summary = "Adds a private copy of an event from elsewhere, or updates it.",
       .query = {integer("conferenceDataVersion"), flag("supportsAttachments")},
       .body = body,
       .gaps = "No exceptions of a series",
       .handle = import_event},
      {.name = "calendar.events.patch",
       .route = "PATCH /calendar/v3/calendars/{calendarId}/events/{eventId}",
       .summary = "Changes some of an event's fields. A list replaces the one that is there.",
       .query = editing,
       .body = body,
       .handle = [](Context& context) { return change(context, true); }},
      {.name = "calendar.events.update",
       .route = "PUT /calendar/v3/calendars/{calendarId}/events/{eventId}",
       .summary = "Replaces an event. What is left out is cleared.",
       .query = editing,
       .body = body,
       .destroys = true,
       .handle = [](Context& context) { return change(context, false); }},
      {.name = "calendar.events.move",
       .route = "POST /calendar/v3/calendars/{calendarId}/events/{eventId}/move",
       .summary = "Moves an event to another calendar, which becomes its organizer.",
       .query = and_updates({text("destination").required().identifies("calendar")}),
       .handle = move},
      {.name = "calendar.events.delete",
       .route = "DELETE /calendar/v3/calendars/{calendarId}/events/{eventId}",
       .summary = "Cancels an event or an instance. On a guest's calendar, declines and hides it.",
       .query = and_updates({}),
       .handle = remove}};
}

}  // namespace sandlot::google::calendar
