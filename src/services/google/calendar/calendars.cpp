#include <fmt/core.h>

#include "base/encoding.hpp"
#include "base/hash.hpp"
#include "services/common/objects.hpp"
#include "services/google/calendar/endpoints.hpp"
#include "services/google/calendar/events/changes.hpp"
#include "services/google/calendar/input.hpp"
#include "services/google/calendar/store/collections.hpp"
#include "services/google/calendar/store/copies.hpp"
#include "services/google/calendar/store/saving.hpp"
#include "services/google/calendar/store/sight.hpp"
#include "services/google/core/records.hpp"

namespace sandlot::google::calendar {
namespace {

using namespace rest::input;

constexpr std::string_view writable = "summary description location timeZone";

Value checked_details(const Value& details, std::string_view usual_zone) {
  if (details["summary"].text().empty()) throw missing("title");
  if (details["timeZone"].is_null()) return details.with("timeZone", usual_zone);
  if (!Zone::find(details["timeZone"].text())) throw invalid("Invalid time zone.");
  return details;
}

/// Cancels its own events, and declines those that it was invited to.
void empty_out(Context& context, const Opened& opened) {
  for (const auto& [listed, mark] : events_on(context.tx.world(), opened.id)) {
    const Value event = find_stored(context.tx.world(), listed["key"].text());
    if (event.is_null() || is_cancelled(copy_on(event, opened.id))) continue;
    save_event(context.tx, opened.user.email, event, removed_from(event, opened.id));
  }
}

Reply get(Context& context) {
  return unless_unmodified(context, calendar_resource(open_calendar(context, Role::free_busy_reader).calendar));
}

Reply insert(Context& context) {
  const Account user = caller(context);
  const std::string id = secondary_id(std::to_string(context.tx.draw(calendars().name)), false);
  const Value details = checked_details(pick(context.args, writable), "UTC");
  return calendar_resource(
      add_calendar(context.tx, details.with("id", id).with("by_agent", context.actor.graded), user.email));
}

Reply change(Context& context, bool merges) {
  const Opened opened = open_calendar(context, Role::owner);
  require_match(context, calendar_resource(opened.calendar)["etag"].text());
  const Value sent = merges ? opened.calendar.with(context.args) : context.args;
  const Value details = checked_details(pick(sent, writable), opened.calendar["timeZone"].text());
  const Value calendar = store_calendar(context.tx, assign_all(opened.calendar, writable, details));
  if (calendar["all_text"] != opened.calendar["all_text"]) disclose_calendar(context.tx, opened.user.email, calendar);
  return calendar_resource(calendar);
}

Reply clear(Context& context) {
  const Opened opened = open_calendar(context, Role::owner);
  if (!opened.calendar["is_primary"].is_true()) throw invalid("Only a primary calendar can be cleared.");
  empty_out(context, opened);
  return rest::no_content();
}

Reply remove(Context& context) {
  const Opened opened = open_calendar(context, Role::owner);
  Transaction& tx = context.tx;
  if (opened.calendar["is_primary"].is_true()) {
    throw failure(400, "cannotDeletePrimaryCalendar", "Cannot delete primary calendar.", "calendar");
  }
  if (opened.calendar["owner"] != opened.user.email) throw forbidden("Only the data owner can delete a calendar.");
  require_match(context, calendar_resource(opened.calendar)["etag"].text());
  empty_out(context, opened);
  for (const Value& rule : records_in(tx.world(), rules(), opened.id)) {
    store_rule(tx, opened.calendar, rule["id"].text(), Role::none, Authorship::echoed);
  }
  for (const Account& account : accounts(tx.world())) {
    if (tx.find(list_entries(), key_in(account.email, opened.id)).is_null()) continue;
    store_list_entry(tx, account.email, opened.id, {}, Authorship::derived);
  }
  tx.erase(calendars(), opened.id);
  return rest::no_content();
}

}  // namespace

Value calendar_resource(const Value& calendar) {
  const Value details = pick(calendar, writable);
  return Value::object({{"kind", "calendar#calendar"},
                        {"etag", etag_of(details)},
                        {"id", calendar["id"]},
                        {"dataOwner", only_if(calendar["is_primary"] == false, calendar["owner"])},
                        {"autoAcceptInvitations", only_if(calendar["is_room"].is_true(), true)},
                        {"conferenceProperties",
                         Value::object({{"allowedConferenceSolutionTypes", Value::list({"hangoutsMeet"})}})}})
      .with(details);
}

std::string secondary_id(std::string_view origin, bool is_room) {
  return fmt::format("c_{}@{}.calendar.google.com", to_hex(sha256(origin)).substr(0, 26),
                     is_room ? "resource" : "group");
}

Endpoints calendar_endpoints() {
  const std::vector<rest::Input> body{text("summary").nullable().about("Its name"),
                                      text("description").nullable(),
                                      text("location").nullable(),
                                      text("timeZone").nullable().about("An IANA name"),
                                      text("id").nullable(),
                                      object("conferenceProperties").nullable(),
                                      flag("autoAcceptInvitations").unsupported()};
  return {{.name = "calendar.calendars.get",
           .route = "GET /calendar/v3/calendars/{calendarId}",
           .summary = "Reads a calendar's name and time zone.",
           .handle = get},
          {.name = "calendar.calendars.insert",
           .route = "POST /calendar/v3/calendars",
           .summary = "Creates a secondary calendar.",
           .body = body,
           .handle = insert},
          {.name = "calendar.calendars.patch",
           .route = "PATCH /calendar/v3/calendars/{calendarId}",
           .summary = "Changes some of a calendar's details.",
           .body = body,
           .handle = [](Context& context) { return change(context, true); }},
          {.name = "calendar.calendars.update",
           .route = "PUT /calendar/v3/calendars/{calendarId}",
           .summary = "Replaces a calendar's details.",
           .body = body,
           .destroys = true,
           .handle = [](Context& context) { return change(context, false); }},
          {.name = "calendar.calendars.clear",
           .route = "POST /calendar/v3/calendars/{calendarId}/clear",
           .summary = "Deletes every event of a primary calendar.",
           .destroys = true,
           .handle = clear},
          {.name = "calendar.calendars.delete",
           .route = "DELETE /calendar/v3/calendars/{calendarId}",
           .summary = "Deletes a secondary calendar and its events.",
           .handle = remove}};
}

}  // namespace sandlot::google::calendar
