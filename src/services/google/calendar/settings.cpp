#include <algorithm>
#include <string>
#include <utility>

#include "base/text.hpp"
#include "services/google/calendar/endpoints.hpp"
#include "services/google/calendar/listing.hpp"
#include "services/google/core/accounts.hpp"
#include "services/google/core/errors.hpp"
#include "services/google/core/records.hpp"

namespace sandlot::google::calendar {
namespace {

constexpr std::string_view calendar_colors =
    "#ac725e #d06b64 #f83a22 #fa573c #ff7537 #ffad46 #42d692 #16a765 #7bd148 #b3dc6c #fbe983 #fad165 "
    "#92e1c0 #9fe1e7 #9fc6e7 #4986e7 #9a9cff #b99aff #c2c2c2 #cabdbf #cca6ac #f691b2 #cd74e6 #a47ae2";
constexpr std::string_view event_colors =
    "#a4bdfc #7ae7bf #dbadff #ff887c #fbd75b #ffb878 #46d6db #e1e1e1 #5484ed #51b749 #dc2127";

Value palette(std::string_view colors) {
  std::vector<Member> members;
  for (const std::string_view color : split(colors, ' ')) {
    members.push_back(
        {std::to_string(members.size() + 1), Value::object({{"background", color}, {"foreground", "#1d1d1d"}})});
  }
  return Value::object(std::move(members));
}

Reply get_colors(Context&) {
  return Value::object({{"kind", "calendar#colors"},
                        {"updated", "2012-02-14T00:00:00.000Z"},
                        {"calendar", palette(calendar_colors)},
                        {"event", palette(event_colors)}});
}

/// In the order of their ids. Nothing changes them.
Value settings_of(const Account& user) {
  return Value::object({{"autoAddHangouts", "false"},
                        {"dateFieldOrder", "MDY"},
                        {"defaultEventLength", "60"},
                        {"format24HourTime", "false"},
                        {"hideInvitations", "false"},
                        {"hideWeekends", "false"},
                        {"locale", "en"},
                        {"remindOnRespondedEventsOnly", "false"},
                        {"showDeclinedEvents", "true"},
                        {"timezone", user.timezone},
                        {"useKeyboardShortcuts", "true"},
                        {"weekStart", "0"}});
}

Value setting_resource(const Value& id, const Value& value) {
  return Value::object({{"kind", "calendar#setting"}, {"etag", etag_of(value)}, {"id", id}, {"value", value}});
}

Reply list_settings(Context& context) {
  constexpr std::string_view kind = "calendar#settings";
  const Account user = caller(context);
  const Listing listing(context, "settings", user.email);
  const std::size_t size = page_size(context, "maxResults", 100, 250);
  const Value settings = settings_of(user);
  std::vector<Value> items;
  for (const auto& [id, value] : settings.members()) {
    if (listing.is_sync() || id.text() < listing.position()) continue;
    if (items.size() == size) return listing.reply(kind, std::move(items), id.text());
    items.push_back(setting_resource(id, value));
  }
  return listing.reply(kind, std::move(items), {});
}

Reply get_setting(Context& context) {
  const Value& id = context.args["setting"];
  const Value value = settings_of(caller(context))[id.text()];
  if (value.is_null()) throw not_found("Not Found");
  return setting_resource(id, value);
}

}  // namespace

std::string_view calendar_color(std::size_t id) { return split(calendar_colors, ' ').at(id - 1); }

Endpoints settings_endpoints() {
  return {{.name = "calendar.colors.get",
           .route = "GET /calendar/v3/colors",
           .summary = "Lists the colors that calendars and events can have.",
           .handle = get_colors},
          {.name = "calendar.settings.list",
           .route = "GET /calendar/v3/users/me/settings",
           .summary = "Lists the user's settings, such as their time zone.",
           .query = and_paging({}),
           .handle = list_settings},
          {.name = "calendar.settings.get",
           .route = "GET /calendar/v3/users/me/settings/{setting}",
           .summary = "Reads one of the user's settings.",
           .handle = get_setting}};
}

}  // namespace sandlot::google::calendar
