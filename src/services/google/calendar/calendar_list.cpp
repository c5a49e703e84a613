#include <fmt/core.h>

#include <algorithm>
#include <string>

#include "base/encoding.hpp"
#include "base/hash.hpp"
#include "base/text.hpp"
#include "services/common/objects.hpp"
#include "services/google/calendar/endpoints.hpp"
#include "services/google/calendar/input.hpp"
#include "services/google/calendar/listing.hpp"
#include "services/google/calendar/store/collections.hpp"
#include "services/google/calendar/store/saving.hpp"
#include "services/google/core/records.hpp"

namespace sandlot::google::calendar {
namespace {

using namespace rest::input;

constexpr std::string_view writable =
    "summaryOverride colorId backgroundColor foregroundColor hidden selected defaultReminders notificationSettings";

Value stored_entry(const Context& context, const Opened& opened) {
  return context.tx.find(list_entries(), key_in(opened.user.email, opened.id));
}

Value entry_resource(const Opened& opened, const Value& entry) {
  const std::size_t usual_color = (stable_hash(opened.id) % calendar_color_count) + 1;
  const auto color =
      entry["colorId"].is_null() ? usual_color : static_cast<std::size_t>(*parse_decimal(entry["colorId"].text()));
  const Value resource = calendar_resource(opened.calendar)
                             .with(Value::object({{"kind", "calendar#calendarListEntry"},
                                                  {"colorId", std::to_string(color)},
                                                  {"backgroundColor", calendar_color(color)},
                                                  {"foregroundColor", "#000000"},
                                                  {"accessRole", name_of(opened.role)},
                                                  {"defaultReminders", Value::list()},
                                                  {"primary", only_if(opened.id == opened.user.email, true)}}))
                             .with(pick(entry, writable));
  return resource.with("etag", etag_of(resource));
}

/// The calendar of the path, which must be on the caller's list.
Opened open_entry(const Context& context) {
  Opened opened = open_calendar(context, Role::free_busy_reader);
  const Value entry = stored_entry(context, opened);
  if (entry.is_null()) throw not_found("Not Found");
  require_match(context, entry_resource(opened, entry)["etag"].text());
  return opened;
}

Value read_settings(const Context& context) {
  static const Outline outline(R"({
    "summaryOverride": "", "colorId": "", "backgroundColor": "", "foregroundColor": "", "hidden": true, "selected": true,
    "defaultReminders": [{"method": "email popup", "minutes": 0}],
    "notificationSettings": {"notifications": [
      {"method": "email", "type": "eventCreation eventChange eventCancellation eventResponse agenda"}]}})");
  Value sent = outline.read(context.args);
  check_color(sent["colorId"], calendar_color_count);
  check_reminders(sent["defaultReminders"]);
  for (const char* name : {"backgroundColor", "foregroundColor"}) {
    const std::string_view color = sent[name].text();
    if (!context.args["colorRgbFormat"].is_true()) {
      sent = sent["colorId"].is_null() ? sent.without(name) : sent.with(name, {});
    } else if (!color.empty() && (color.size() != 7 || color[0] != '#' || !from_hex(color.substr(1)))) {
      throw invalid(fmt::format("Invalid {}.", name));
    }
  }
  for (const char* name : {"hidden", "selected"}) {
    if (sent[name] == false) sent = sent.with(name, {});
  }
  return sent;
}

Reply store(Context& context, const Opened& opened, const Value& kept) {
  const Value settings = patched(pick(kept, writable), read_settings(context));
  store_list_entry(context.tx, opened.user.email, opened.id, settings);
  return entry_resource(opened, settings);
}

Reply list_calendars(Context& context) {
  const std::string feed = list_feed(caller(context).email);
  const Listing listing(context, feed, {}, "minAccessRole");
  const auto shows = [&](std::string_view name) { return listing.is_sync() || context.args[name].is_true(); };
  const Role least = role_named(context.args["minAccessRole"].text());
  return list_feed_page(context, listing, "calendar#calendarList", feed, [&](std::string_view id) {
    const auto opened = find_calendar(context, id);
    const Value entry = opened ? stored_entry(context, *opened) : Value();
    if (entry.is_null()) {
      return only_if(
          shows("showDeleted"),
          Value::object(
              {{"kind", "calendar#calendarListEntry"}, {"etag", etag_of(id)}, {"id", id}, {"deleted", true}}));
    }
    return only_if(opened->role >= least && (!entry["hidden"].is_true() || shows("showHidden")),
                   entry_resource(*opened, entry));
  });
}

Reply get(Context& context) {
  const Opened opened = open_entry(context);
  return unless_unmodified(context, entry_resource(opened, stored_entry(context, opened)));
}

Reply insert(Context& context) {
  if (context.args["id"].text().empty()) throw missing("id");
  const Opened opened = open_calendar(context, Role::free_busy_reader, "id");
  return store(context, opened, stored_entry(context, opened));
}

Reply patch(Context& context) {
  const Opened opened = open_entry(context);
  return store(context, opened, stored_entry(context, opened));
}

Reply update(Context& context) { return store(context, open_entry(context), {}); }

Reply remove(Context& context) {
  const Opened opened = open_entry(context);
  if (opened.id == opened.user.email) throw forbidden("The primary calendar cannot be removed from the list.");
  store_list_entry(context.tx, opened.user.email, opened.id, {});
  return rest::no_content();
}

}  // namespace

Endpoints calendar_list_endpoints() {
  const std::vector<rest::Input> query{flag("colorRgbFormat")};
  const std::vector<rest::Input> body{text("id").nullable().identifies("calendar"),
                                      text("summaryOverride").nullable(),
                                      text("colorId").nullable(),
                                      text("backgroundColor").nullable(),
                                      text("foregroundColor").nullable(),
                                      flag("hidden").nullable(),
                                      flag("selected").nullable(),
                                      objects("defaultReminders").nullable(),
                                      object("notificationSettings").nullable(),
                                      object("conferenceProperties").nullable(),
                                      flag("autoAcceptInvitations").nullable()};
  return {{.name = "calendar.calendarList.list",
           .route = "GET /calendar/v3/users/me/calendarList",
           .summary = "Lists the calendars on the user's list.",
           .query = and_paging({text("minAccessRole").one_of("freeBusyReader reader writer owner"), flag("showDeleted"),
                                flag("showHidden")}),
           .handle = list_calendars},
          {.name = "calendar.calendarList.get",
           .route = "GET /calendar/v3/users/me/calendarList/{calendarId}",
           .summary = "Reads a calendar on the user's list, with their role.",
           .handle = get},
          {.name = "calendar.calendarList.insert",
           .route = "POST /calendar/v3/users/me/calendarList",
           .summary = "Adds an existing calendar to the user's list.",
           .query = query,
           .body = body,
           .handle = insert},
          {.name = "calendar.calendarList.patch",
           .route = "PATCH /calendar/v3/users/me/calendarList/{calendarId}",
           .summary = "Changes some of the user's settings for a calendar.",
           .query = query,
           .body = body,
           .handle = patch},
          {.name = "calendar.calendarList.update",
           .route = "PUT /calendar/v3/users/me/calendarList/{calendarId}",
           .summary = "Replaces the user's settings for a calendar.",
           .query = query,
           .body = body,
           .destroys = true,
           .handle = update},
          {.name = "calendar.calendarList.delete",
           .route = "DELETE /calendar/v3/users/me/calendarList/{calendarId}",
           .summary = "Takes a calendar off the user's list.",
           .handle = remove}};
}

}  // namespace sandlot::google::calendar
