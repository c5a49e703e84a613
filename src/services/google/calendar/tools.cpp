#include <algorithm>
#include <string>
#include <utility>
#include <vector>

#include "base/text.hpp"
#include "services/common/objects.hpp"
#include "services/common/one_call_tool.hpp"
#include "services/google/calendar/endpoints.hpp"
#include "services/google/calendar/store/collections.hpp"
#include "services/google/calendar/store/copies.hpp"
#include "services/google/core/errors.hpp"
#include "services/google/core/tools.hpp"

namespace sandlot::google::calendar {
namespace {

using Type = Parameter::Type;
using Impact = Operation::Impact;

/// Without what is of no use to a model.
Value brief(const Value& resource) {
  std::vector<Value> items;
  for (const Value& item : resource["items"].items()) items.push_back(brief(item));
  const Value kept = assign_all(resource,
                                "kind etag htmlLink iCalUID created updated creator sequence reminders conferenceData "
                                "nextSyncToken defaultReminders conferenceProperties colorId backgroundColor "
                                "foregroundColor selected",
                                {});
  return resource["items"].is_null() ? kept : kept.with("items", Value::list(std::move(items)));
}

Value or_else(const Value& value, const Value& usual) { return value.is_null() ? usual : value; }

Value event_args(const ToolContext& context) {
  const Value& sent = context.arguments;
  return compact({{"calendarId", or_else(sent["calendar_id"], "primary")}, {"eventId", sent["event_id"]}});
}

Value writing_args(const ToolContext& context) {
  return event_args(context).with("sendUpdates", or_else(context.arguments["send_updates"], "all"));
}

Value window_args(const ToolContext& context) {
  const Value& sent = context.arguments;
  return compact({{"timeMin", sent["time_min"]}, {"timeMax", sent["time_max"]}, {"timeZone", sent["time_zone"]}});
}

/// `[{KEY: text}]`, or null.
Value objects_of(std::string_view key, const Value& texts) {
  std::vector<Value> objects;
  for (const Value& text : texts.items()) objects.push_back(Value::object({{key, text}}));
  return only_if(!texts.is_null(), Value::list(std::move(objects)));
}

Value listing_args(const ToolContext& context) {
  const Value& sent = context.arguments;
  const Value usual_start = only_if(sent["time_max"].is_null(), format_time(context.world.now()));
  return event_args(context)
      .with(window_args(context))
      .with(compact({{"timeMin", or_else(sent["time_min"], usual_start)},
                     {"q", sent["query"]},
                     {"singleEvents", true},
                     {"orderBy", "startTime"},
                     {"maxResults", or_else(sent["max_results"], 50)},
                     {"pageToken", sent["page_token"]}}));
}

/// The member that is not used is null, so that a change can turn one kind into the other.
Value moment(const Value& text, const Value& zone) {
  const bool is_date = text.text().size() == 10;
  const Value both = Value::object({{"date", only_if(is_date, text)}, {"dateTime", only_if(!is_date, text)}});
  return only_if(!text.is_null(), both.with(compact({{"timeZone", zone}})));
}

Value content_args(const ToolContext& context, const Value& zone) {
  const Value& sent = context.arguments;
  Value args = writing_args(context)
                   .with(pick(sent, "summary description location recurrence visibility"))
                   .with(compact({{"start", moment(sent["start"], zone)},
                                  {"end", moment(sent["end"], zone)},
                                  {"attendees", objects_of("email", sent["attendees"])}}));
  if (!sent["add_meet"].is_true()) return args;
  const Value request = Value::object({{"createRequest", Value::object({{"requestId", "meet"}})}});
  return args.with("conferenceDataVersion", 1).with("conferenceData", request);
}

Value creation_args(const ToolContext& context) {
  const std::string email = account_of(context.world, context.handle).email;
  return content_args(context,
                      or_else(context.arguments["time_zone"], context.world.find(calendars(), email)["timeZone"]));
}

Value update_args(const ToolContext& context) {
  const Value& sent = context.arguments;
  if (!sent["time_zone"].is_null() && sent["start"].is_null() && sent["end"].is_null()) {
    throw invalid("time_zone needs a start or an end.");
  }
  return content_args(context, sent["time_zone"]);
}

Value update_event(ToolContext& context, const Value& args) {
  const Value& sent = context.arguments;
  if (sent["add_attendees"].is_null() && sent["remove_attendees"].is_null()) {
    return brief(context.call("calendar.events.patch", args).body);
  }
  Value event = context.call("calendar.events.get", event_args(context)).body;
  std::vector<std::string> strangers;
  for (const Value& email : sent["remove_attendees"].items()) {
    const std::string address = to_lower(email.text());
    if (attendee_of(event, address).is_null()) strangers.push_back(address);
    event = with_attendee(event, address, {});
  }
  for (const Value& email : sent["add_attendees"].items()) {
    const std::string address = to_lower(email.text());
    event = with_attendee(event, address, attendee_of(event, address).with("email", address));
  }
  const Value patched = brief(context.call("calendar.events.patch", args.with("attendees", event["attendees"])).body);
  return strangers.empty() ? patched : patched.with("warning", "Not among the attendees: " + join(strangers, ", "));
}

Value reply_args(const ToolContext& context) {
  const Value args = writing_args(context);
  const std::string email = args["calendarId"] == "primary" ? account_of(context.world, context.handle).email
                                                            : to_lower(args["calendarId"].text());
  const Value reply = compact(
      {{"email", email}, {"responseStatus", context.arguments["response"]}, {"comment", context.arguments["comment"]}});
  return args.with("attendeesOmitted", true).with("attendees", Value::list({reply}));
}

Value respond(ToolContext& context, const Value& args) {
  const Value event = context.call("calendar.events.patch", args).body;
  if (!attendee_of(event, args["attendees"].items().front()["email"].text()).is_null()) return brief(event);
  return Value::object({{"warning", "Nothing was answered: this calendar is not among the event's attendees."}});
}

Value digest(const World&, const Value& body) { return brief(body); }

/// These, and what both creating and updating take.
std::vector<ToolParameter> and_content(std::vector<ToolParameter> parameters, bool is_new) {
  parameters.insert(
      parameters.end(),
      {{"summary", Type::string, is_new, "The title."},
       {"start", Type::string, is_new, "As in 2026-01-07T14:00:00, with or without an offset; or a date, for all day."},
       {"end", Type::string, is_new, "Likewise. An all-day event ends on the day after its last."},
       {"time_zone", Type::string, false,
        is_new ? "An IANA name; by default your own." : "An IANA name; by default the event's."},
       {"description", Type::string, false, "Every guest can read it."},
       {"location", Type::string, false, "Where it is."},
       {"recurrence", Type::list, false, "Lines, such as [\"RRULE:FREQ=WEEKLY;BYDAY=MO,WE;COUNT=6\"]."},
       {"visibility",
        Type::string,
        false,
        "Private hides the details from the calendar's readers.",
        {"default", "public", "private"}},
       {"add_meet", Type::boolean, false, "Adds a Google Meet link."}});
  return parameters;
}

}  // namespace

std::vector<Tool> tools() {
  const ToolParameter calendar{"calendar_id", Type::string, false,
                               "A person's address or a calendar's id; by default your own."};
  const ToolParameter event{
      "event_id", Type::string, true,
      "From calendar_list_events. An instance's id means that one alone, and its recurringEventId the whole series."};
  const ToolParameter updates{
      "send_updates", Type::string, false, "Who is mailed; by default all.", {"all", "externalOnly", "none"}};
  const ToolParameter zone{"time_zone", Type::string, false, "The IANA zone in which to show times."};
  return {
      one_call_tool(
          "calendar_list_calendars", "calendar.calendarList.list", Impact::reads,
          "Lists your calendars, with their time zones and your role. A colleague's can also be read by their address.",
          {}, [](const ToolContext&) { return Value::object({{"maxResults", 250}}); }, digest),
      one_call_tool(
          "calendar_list_events", "calendar.events.list", Impact::reads,
          "Lists a calendar's events in order of time, with each instance of those that recur.",
          {calendar,
           {"time_min", Type::string, false, "As in 2026-01-07T00:00:00Z, with an offset. Without either bound, now."},
           {"time_max", Type::string, false, "Only events that start before this."},
           {"query", Type::string, false, "Words in the title, description, location or guests."},
           zone,
           {"max_results", Type::integer, false, "By default 50."},
           {"page_token", Type::string, false, "The nextPageToken of the last reply."}},
          listing_args, digest),
      one_call_tool("calendar_get_event", "calendar.events.get", Impact::reads,
                    "Reads a calendar event, with its guests' replies.", {event, calendar}, event_args, digest),
      one_call_tool("calendar_find_busy_times", "calendar.freebusy.query", Impact::reads,
                    "Tells when people or rooms are busy. For a calendar with `errors`, nothing is known.",
                    {{"calendars", Type::list, true, "Addresses, or ids of calendars."},
                     {"time_min", Type::string, true, "As in 2026-01-07T00:00:00Z, with an offset."},
                     {"time_max", Type::string, true, "Likewise."},
                     zone},
                    [](const ToolContext& context) {
                      return window_args(context).with("items", objects_of("id", context.arguments["calendars"]));
                    }),
      one_call_tool("calendar_create_event", "calendar.events.insert", Impact::writes,
                    "Creates a calendar event and invites its guests. It does not look for conflicts.",
                    and_content({calendar, updates, {"attendees", Type::list, false, "The guests' addresses."}}, true),
                    creation_args, digest),
      running(
          one_call_tool(
              "calendar_update_event", "calendar.events.patch", Impact::destroys,
              "Changes what is given of a calendar event. Use the organizer's calendar: on a guest's, others see no "
              "change.",
              and_content({event,
                           calendar,
                           updates,
                           {"add_attendees", Type::list, false, "Addresses to invite."},
                           {"remove_attendees", Type::list, false, "Addresses to take off."}},
                          false),
              update_args),
          update_event),
      running(
          one_call_tool("calendar_respond_to_event", "calendar.events.patch", Impact::writes, "Answers an invitation.",
                        {event,
                         {"response", Type::string, true, "The answer.", {"accepted", "declined", "tentative"}},
                         {"comment", Type::string, false, "A note that the organizer and guests can read."},
                         calendar,
                         updates},
                        reply_args),
          respond),
      one_call_tool("calendar_delete_event", "calendar.events.delete", Impact::destroys,
                    "Cancels a calendar event for everyone. On a guest's calendar, it declines instead.",
                    {event, calendar, updates}, writing_args)};
}

}  // namespace sandlot::google::calendar
