#include "services/google/calendar/events/content.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <set>
#include <string>
#include <utility>
#include <vector>

#include "base/encoding.hpp"
#include "base/text.hpp"
#include "services/common/objects.hpp"
#include "services/google/calendar/endpoints.hpp"
#include "services/google/calendar/input.hpp"
#include "services/google/calendar/store/collections.hpp"
#include "services/google/calendar/store/copies.hpp"
#include "services/google/core/addresses.hpp"
#include "services/google/core/records.hpp"

namespace sandlot::google::calendar {
namespace {

const std::string& writable_fields() {
  static const std::string names =
      fmt::format("status {} {} {} {} attendees extendedProperties source eventType sequence", shared_fields,
                  personal_fields, permission_fields, typed_fields);
  return names;
}

const Outline& event_outline() {
  static const Outline outline(R"({
    "summary": "", "description": "", "location": "", "colorId": "", "recurrence": [""], "sequence": 0,
    "start": {"date": "", "dateTime": "", "timeZone": ""}, "end": {"date": "", "dateTime": "", "timeZone": ""},
    "status": "confirmed tentative cancelled", "transparency": "opaque transparent",
    "visibility": "default public private confidential",
    "eventType": "default birthday focusTime fromGmail outOfOffice workingLocation",
    "endTimeUnspecified": true, "anyoneCanAddSelf": true, "guestsCanInviteOthers": true, "guestsCanModify": true,
    "guestsCanSeeOtherGuests": true,
    "attendees": [{"email": "", "displayName": "", "optional": true, "resource": true, "comment": "",
                   "additionalGuests": 0, "responseStatus": "needsAction declined tentative accepted"}],
    "reminders": {"useDefault": true, "overrides": [{"method": "email popup", "minutes": 0}]},
    "extendedProperties": {"private": {"*": ""}, "shared": {"*": ""}},
    "source": {"title": "", "url": ""},
    "attachments": [{"fileUrl": "", "title": "", "mimeType": "", "iconLink": "", "fileId": ""}],
    "conferenceData": {
      "conferenceId": "", "notes": "", "signature": "", "parameters": {"addOnParameters": {"parameters": {"*": ""}}},
      "conferenceSolution": {"key": {"type": ""}, "name": "", "iconUri": ""},
      "createRequest": {"requestId": "", "conferenceSolutionKey": {"type": ""}},
      "entryPoints": [{"entryPointType": "video phone sip more", "uri": "", "label": "", "pin": "", "accessCode": "",
                       "meetingCode": "", "passcode": "", "password": "", "regionCode": "", "entryPointFeatures": [""]}]},
    "birthdayProperties": {"type": "birthday"},
    "focusTimeProperties": {
      "autoDeclineMode": "declineNone declineAllConflictingInvitations declineOnlyNewConflictingInvitations",
      "declineMessage": "", "chatStatus": "available doNotDisturb"},
    "outOfOfficeProperties": {
      "autoDeclineMode": "declineNone declineAllConflictingInvitations declineOnlyNewConflictingInvitations",
      "declineMessage": ""},
    "workingLocationProperties": {
      "type": "homeOffice officeLocation customLocation", "homeOffice": {}, "customLocation": {"label": ""},
      "officeLocation": {"buildingId": "", "deskId": "", "floorId": "", "floorSectionId": "", "label": ""}}})");
  return outline;
}

/// `name` is "start" or "end".
Value checked_moment(const Value& event, std::string_view name, const Value& calendar) {
  const Value& sent = event[name];
  const bool is_date = !sent["date"].is_null();
  const auto broken = [&] { return invalid(fmt::format("Invalid {} time.", name)); };
  if (!is_date && sent["dateTime"].is_null()) throw missing(fmt::format("{} time", name));
  if (is_date && !sent["dateTime"].is_null()) throw broken();
  const bool has_zone = !sent["timeZone"].text().empty();
  const Value& zone_name = (has_zone ? sent : calendar)["timeZone"];
  const auto zone = is_date && !has_zone ? Zone() : Zone::find(zone_name.text());
  if (!zone) throw invalid(fmt::format("Invalid time zone definition for {} time.", name));
  if (is_date) {
    if (!parse_date(sent["date"].text())) throw broken();
    return pick(sent, "date");
  }
  const auto time = parse_date_time(sent["dateTime"].text());
  if (!time) throw failure(400, "badRequest", "Bad Request");
  if (!has_zone && (!time->instant || is_series(event)))
    throw missing(fmt::format("time zone definition for {} time", name));
  return Value::object(
      {{"dateTime", zone->format(time->instant.value_or(zone->instant(time->local)))}, {"timeZone", zone_name}});
}

Value with_checked_times(const Value& fields, const Value& calendar, const Value& seen) {
  const Value end = checked_moment(fields, "end", calendar);
  const Value start = checked_moment(fields, "start", calendar);
  if (start["date"].is_null() != end["date"].is_null()) {
    throw invalid("Start and end times must either both be date or both be dateTime.");
  }
  if (time_of(end) < time_of(start)) throw empty_range();
  if (is_series(fields) && is_occurrence(seen)) throw invalid("An instance of a recurring event cannot recur.");
  return fields.with("start", start).with("end", end);
}

/// Each address once. One that comes without a reply keeps the one that it had.
Value checked_attendees(const Value& sent, const Value& seen) {
  if (sent.size() > 1000) throw unsupported("an event with more than 1,000 attendees");
  std::vector<Value> attendees;
  std::set<std::string> addresses;
  for (const Value& attendee : sent.items()) {
    if (attendee["email"].is_null()) throw missing("attendee email");
    const auto email = plain_address(attendee["email"].text());
    if (!email) throw invalid("Invalid attendee email.");
    if (!addresses.insert(*email).second) continue;
    const Value known = attendee_of(seen, *email);
    const bool is_resource =
        (known.is_null() ? attendee : known)["resource"].is_true() || email->ends_with("@resource.calendar.google.com");
    attendees.push_back(patched(Value::object({{"email", *email}, {"responseStatus", "needsAction"}})
                                    .with(pick(known, "responseStatus comment"))
                                    .with(attendee),
                                Value::object({{"email", *email},
                                               {"optional", only_if(attendee["optional"].is_true(), true)},
                                               {"resource", only_if(is_resource, true)}})));
  }
  return only_if(!attendees.empty(), Value::list(attendees));
}

Value checked_reminders(const Value& sent) {
  const Value& overrides = sent["overrides"];
  if (sent["useDefault"].is_true() && overrides.size() > 0) {
    throw failure(400, "cannotUseDefaultRemindersAndSpecifyOverrides",
                  "Cannot specify both default reminders and overrides at the same time.", "calendar");
  }
  check_reminders(overrides);
  return compact({{"useDefault", sent.is_null() || sent["useDefault"].is_true()},
                  {"overrides", only_if(overrides.size() > 0, overrides)}});
}

/// A request with a new id makes a new Meet, at once.
Value with_conference(Transaction& tx, const Value& fields, const Value& seen) {
  const Value& request = fields["conferenceData"]["createRequest"];
  if (request.is_null()) {
    const bool is_same = fields["conferenceData"] == seen["conferenceData"];
    return assign(fields, "hangoutLink", only_if(is_same, seen["hangoutLink"]));
  }
  if (request["requestId"].text().empty()) throw missing("conference request id");
  if (request["requestId"] == seen["conferenceData"]["createRequest"]["requestId"]) {
    const Value notes = pick(fields["conferenceData"], "notes");
    return assign_all(fields, "hangoutLink", seen).with("conferenceData", seen["conferenceData"].with(notes));
  }
  const Value key = Value::object({{"type", "hangoutsMeet"}});
  if (!request["conferenceSolutionKey"].is_null() && request["conferenceSolutionKey"] != key) {
    throw invalid("Invalid conference type value.");
  }
  const std::string letters = draw_id(tx, "google.meetings", 10, "abcdefghijkmnopqrstuvwxyz");
  const std::string code = fmt::format("{}-{}-{}", letters.substr(0, 3), letters.substr(3, 4), letters.substr(7));
  const std::string link = "https://meet.google.com/" + code;
  const Value entry = Value::object({{"entryPointType", "video"}, {"uri", link}, {"label", "meet.google.com/" + code}});
  const Value done = Value::object({{"statusCode", "success"}});
  return fields.with("hangoutLink", link)
      .with("conferenceData",
            compact({{"createRequest", request.with("conferenceSolutionKey", key).with("status", done)},
                     {"entryPoints", Value::list({entry})},
                     {"conferenceSolution", Value::object({{"key", key}, {"name", "Google Meet"}})},
                     {"conferenceId", code},
                     {"notes", fields["conferenceData"]["notes"]}}));
}

/// Keeps the properties of the event's own type.
Value with_checked_type(const Value& fields, const Value& calendar, const Value& seen) {
  const std::string type = fields["eventType"].string();
  const auto require = [&](bool condition, std::string_view rule) {
    if (condition) return;
    throw failure(400, "eventTypeRestriction", fmt::format("An event of the type {} {}.", type, rule), "calendar");
  };
  require(seen.is_null() || seen["eventType"] == type, "cannot be made from one of another type");
  require(type != "fromGmail", "cannot be created");
  if (type == "default") return assign_all(fields, typed_fields, {});
  const bool is_free = fields["transparency"] == "transparent";
  const bool is_all_day = span_of(fields).is_all_day;
  require(calendar["is_primary"].is_true(), "must be on a primary calendar");
  require(fields["attendees"].is_null(), "cannot have attendees");
  if (type == "workingLocation") {
    require(is_free && fields["visibility"] == "public", "must be transparent and public");
    require(!fields["workingLocationProperties"]["type"].is_null(), "needs workingLocationProperties.type");
  } else if (type == "birthday") {
    require(is_free && is_private(fields) && is_all_day && is_series(fields),
            "must be transparent, private, all-day and yearly");
  } else {
    require(!is_free && !is_all_day, "must be opaque, and cannot be all-day");
  }
  return assign_all(fields, typed_fields, pick(fields, type + "Properties"));
}

Value without_defaults(Value fields) {
  static const Value defaults = Value::object({{"summary", ""},
                                               {"description", ""},
                                               {"location", ""},
                                               {"colorId", ""},
                                               {"transparency", "opaque"},
                                               {"visibility", "default"},
                                               {"recurrence", Value::list()},
                                               {"attachments", Value::list()},
                                               {"conferenceData", Value::object()},
                                               {"extendedProperties", Value::object()},
                                               {"endTimeUnspecified", false},
                                               {"anyoneCanAddSelf", false},
                                               {"guestsCanModify", false},
                                               {"guestsCanInviteOthers", true},
                                               {"guestsCanSeeOtherGuests", true}});
  for (const auto& [name, usual] : defaults.members()) {
    if (fields[name.text()] == usual) fields = fields.without(name.text());
  }
  return fields;
}

/// What a call cannot change unless its query says that it knows of it.
std::string guarded_fields(const Context& context) {
  const Value& version = context.args["conferenceDataVersion"];
  if (version.integer() < 0 || version.integer() > 1) throw invalid("Invalid value.", "conferenceDataVersion");
  return fmt::format("{} {}", version == 1 ? "-" : "conferenceData",
                     context.args["supportsAttachments"].is_true() ? "-" : "attachments");
}

}  // namespace

Value sent_fields(const Context& context) {
  Value sent = event_outline().read(context.args);
  const std::string guarded = guarded_fields(context);
  for (const std::string_view name : split(guarded, ' ')) sent = sent.without(name);
  return sent;
}

Value checked_event(Transaction& tx, const Value& calendar, Value fields, const Value& seen) {
  fields = Value::object({{"status", "confirmed"}, {"eventType", "default"}})
               .with(pick(seen, "eventType sequence"))
               .with(without_defaults(patched({}, fields)));
  fields = with_checked_times(fields, calendar, seen);
  fields = assign(fields, "attendees", checked_attendees(fields["attendees"], seen));
  fields = fields.with("reminders", checked_reminders(fields["reminders"]));
  check_color(fields["colorId"], event_color_count);
  const std::int64_t sequence = fields["sequence"].integer();
  if (sequence < seen["sequence"].integer() || sequence > INT32_MAX) {
    throw invalid(
        "Invalid sequence value. The specified sequence number is below the current sequence number of the resource.");
  }
  if (fields["attachments"].size() > 25) throw invalid("An event can have at most 25 attachments.");
  for (const Value& attachment : fields["attachments"].items()) {
    if (attachment["fileUrl"].text().empty()) throw missing("attachment URL");
  }
  if (const std::string_view url = fields["source"]["url"].text();
      !fields["source"].is_null() && !url.starts_with("http://") && !url.starts_with("https://")) {
    throw invalid("Invalid source url.");
  }
  return with_conference(tx, with_checked_type(fields, calendar, seen), seen);
}

Value edited_fields(const Context& context, const Opened& opened, const Value& seen, bool merges) {
  const Value kept = pick(seen, merges ? writable_fields() : guarded_fields(context));
  Value fields = patched(kept, sent_fields(context));
  if (seen["creator"]["email"] != opened.user.email) fields = assign_all(fields, "source", seen);
  return checked_event(context.tx, opened.calendar, fields, seen);
}

Value with_fields(const Value& event, const Value& fields) {
  return assign_all(event, writable_fields(), fields).without("went_with_series");
}

Presenter::Presenter(const Context& context, const Opened& opened)
    : opened_(&opened),
      zone_(zone_argument(context, opened.zone())),
      most_attendees_(page_size(context, "maxAttendees", SIZE_MAX, INT32_MAX)) {}

Value Presenter::moment(const Value& stored) const {
  return stored["dateTime"].is_null() ? stored : stored.with("dateTime", zone_.format(time_of(stored)));
}

Value Presenter::person(const Value& stored) const {
  return stored["email"] == opened_->id ? stored.with("self", true) : stored;
}

Value Presenter::attendees(const Value& copy) const {
  std::vector<Value> shown;
  for (const Value& attendee : copy["attendees"].items()) {
    if (copy["attendees"].size() > most_attendees_ && attendee["email"] != opened_->id) continue;
    shown.push_back(
        person(attendee["email"] == copy["organizer"]["email"] ? attendee.with("organizer", true) : attendee));
  }
  return only_if(!shown.empty(), Value::list(shown));
}

Value Presenter::show(const Value& copy) const {
  const std::string_view id = copy["id"].text();
  // An occurrence that is not stored has the readable fields of its series, which change with its other occurrences.
  const Value content = pick(copy, writable_fields());
  Value outline = compact({{"kind", "calendar#event"},
                           {"etag", etag_of(content.with(pick(copy, "updated organizer")))},
                           {"id", id},
                           {"status", copy["status"]},
                           {"recurringEventId", copy["recurringEventId"]},
                           {"originalStartTime", moment(copy["originalStartTime"])}});
  if (copy["is_gone"].is_true()) return outline;
  const Value times =
      pick(copy, "created updated iCalUID recurrence transparency")
          .with("htmlLink", "https://www.google.com/calendar/event?eid=" + to_base64url(key_in(id, opened_->id)))
          .with("start", moment(copy["start"]))
          .with("end", moment(copy["end"]));
  const bool is_invited = !attendee_of(copy, opened_->user.email).is_null();
  if (!shows_details(copy, is_invited && opened_->role >= Role::reader ? Role::owner : opened_->role)) {
    return outline.with(times).with("visibility", "private");
  }
  return outline.with(content).with(times).with(
      Value::object({{"creator", person(copy["creator"])},
                     {"organizer", person(copy["organizer"])},
                     {"attendees", attendees(copy)},
                     {"attendeesOmitted", only_if(copy["attendees"].size() > most_attendees_, true)},
                     {"privateCopy", copy["privateCopy"]},
                     {"source", only_if(copy["creator"]["email"] == opened_->user.email, copy["source"])}}));
}

}  // namespace sandlot::google::calendar
