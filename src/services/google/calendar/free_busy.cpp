#include <algorithm>
#include <utility>

#include "services/google/calendar/endpoints.hpp"
#include "services/google/calendar/input.hpp"
#include "services/google/calendar/store/copies.hpp"
#include "services/google/core/records.hpp"

namespace sandlot::google::calendar {
namespace {

constexpr std::chrono::days longest_range{93};

/// A calendar that cannot be read has no busy times, so it looks free to a caller who overlooks this.
Value unreadable(std::string_view domain, std::string_view reason) {
  const Value error = Value::object({{"domain", domain}, {"reason", reason}});
  return Value::object({{"errors", Value::list({error})}, {"busy", Value::list()}});
}

Value busy_on(const Context& context, std::string_view id, const Window& window, const Zone& zone) {
  const auto opened = find_calendar(context, id);
  if (!opened) return unreadable("global", "notFound");
  std::vector<Value> periods;
  for (const Span& span : busy_times(context.tx.world(), opened->id, window)) {
    periods.push_back(Value::object({{"start", zone.format(span.start)}, {"end", zone.format(span.end)}}));
  }
  return Value::object({{"busy", Value::list(std::move(periods))}});
}

Reply query(Context& context) {
  for (const char* name : {"timeMin", "timeMax"}) {
    if (context.args[name].is_null()) throw missing(name);
  }
  const Window window = window_argument(context);
  if (window.to - window.from > longest_range) {
    throw at(failure(400, "timeRangeTooLong", "The requested time range is too long.", "calendar"), "timeMax");
  }
  const Zone zone = zone_argument(context, Zone());
  const std::size_t most = page_size(context, "calendarExpansionMax", 50, 50);
  std::vector<Member> calendars;
  for (const Value& item : context.args["items"].items()) {
    if (!item["id"].is_string()) throw missing("id");
    calendars.push_back({item["id"], calendars.size() < most ? busy_on(context, item["id"].text(), window, zone)
                                                             : unreadable("calendar", "tooManyCalendarsRequested")});
  }
  return Value::object({{"kind", "calendar#freeBusy"},
                        {"timeMin", format_millis(window.from)},
                        {"timeMax", format_millis(window.to)},
                        {"calendars", Value::object(std::move(calendars))}});
}

}  // namespace

Endpoints free_busy_endpoints() {
  using namespace rest::input;
  return {{.name = "calendar.freebusy.query",
           .route = "POST /calendar/v3/freeBusy",
           .summary = "Tells when calendars are busy.",
           .body = {text("timeMin"), text("timeMax"), objects("items").about("Each is {id}: a calendar or an address"),
                    text("timeZone").nullable(), integer("calendarExpansionMax").nullable(),
                    integer("groupExpansionMax").nullable()},
           .gaps = "There are no groups",
           .only_reads = true,
           .handle = query}};
}

}  // namespace sandlot::google::calendar
