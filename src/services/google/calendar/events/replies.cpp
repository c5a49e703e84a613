#include "services/google/calendar/events/replies.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <string>
#include <vector>

#include "base/text.hpp"
#include "services/common/objects.hpp"
#include "services/google/calendar/endpoints.hpp"
#include "services/google/calendar/events/changes.hpp"
#include "services/google/calendar/store/agenda.hpp"
#include "services/google/calendar/store/collections.hpp"
#include "services/google/calendar/store/copies.hpp"
#include "services/google/calendar/store/saving.hpp"
#include "services/google/core/errors.hpp"

namespace sandlot::google::calendar {
namespace {

constexpr std::size_t most_occurrences_answered = 100;

const Value& absence_of(const Value& event) {
  return event[event["eventType"] == "focusTime" ? "focusTimeProperties" : "outOfOfficeProperties"];
}

std::vector<Window> coming_times(const World& world, const Value& event, const Zone& zone) {
  std::vector<Window> windows;
  for (const Span& span : spans_in(event, zone, {.from = world.now()}, most_occurrences_answered)) {
    windows.push_back({placed(span, zone).start, placed(span, zone).end});
  }
  return windows;
}

/// Declines each occurrence that an absence overlaps: of one invitation, or of all if that is null.
void decline_during(Transaction& tx, const Value& absence, const Value& invitation) {
  const std::string calendar = absence["calendar"].string();
  const Zone zone = Zone::named(tx.find(calendars(), calendar)["timeZone"].text());
  for (const Window& window : coming_times(tx.world(), absence, zone)) {
    const auto invitations =
        invitation.is_null() ? events_during(tx.world(), calendar, window) : std::vector<Listed>{{.event = invitation}};
    for (const Listed& listed : invitations) {
      const Value event = find_stored(tx.world(), listed.event["key"].text());
      const Value reply = attendee_of(event, calendar)["responseStatus"];
      if (event["calendar"] == calendar || is_cancelled(event) || reply.is_null() || reply == "declined") continue;
      for (const Span& span : spans_in(event, zone, window, most_occurrences_answered)) {
        const Value one = is_series(event) ? occurrence_of(event, span.start) : event;
        save_event(tx, calendar, one, with_reply(one, calendar, "declined", absence_of(absence)["declineMessage"]));
      }
    }
  }
}

void answer_for_room(Transaction& tx, const Value& room, const Value& event) {
  const std::string_view id = room["id"].text();
  const auto is_taken = [&](const Window& window) {
    return !busy_times(tx.world(), id, window, event["key"].text()).empty();
  };
  const bool declines =
      std::ranges::any_of(coming_times(tx.world(), event, Zone::named(room["timeZone"].text())), is_taken);
  save_event(tx, id, event, with_reply(event, id, declines ? "declined" : "accepted"));
}

Value newest_invitation(const World& world, std::string_view email) {
  Value newest;
  visit_by_change(world, email, [&](const Listed& listed) {
    const Value& event = listed.event;
    const bool awaits = attendee_of(event, email)["responseStatus"] == "needsAction" && event["calendar"] != email;
    if (awaits && !is_cancelled(event)) newest = event;
    return newest.is_null();
  });
  return newest;
}

Reply respond(Context& context) {
  const Account user = caller(context);
  const World& world = context.tx.world();
  const Value& id = context.args["event"];
  const Value event = id.is_null() ? newest_invitation(world, user.email) : find_event(world, user.email, id.text());
  if (is_cancelled(event) || attendee_of(event, user.email).is_null()) {
    throw not_found(fmt::format("{} has no such invitation", user.email));
  }
  const std::string_view reply = context.args["response"].text();
  if (!is_listed(reply, "accepted declined tentative"))
    throw invalid("It must be accepted, declined or tentative.", "response");
  publish(context.tx, user, event, with_reply(event, user.email, reply, context.args["comment"]), "all");
  return Value::object({{"id", event["id"]}, {"responseStatus", reply}});
}

}  // namespace

void answer_automatically(Transaction& tx, const Value& before, const Value& after) {
  if (is_cancelled(after)) return;
  const bool has_new_times = before.is_null() || is_cancelled(before) || is_rescheduled(before, after);
  if (absence_of(after)["autoDeclineMode"] == "declineAllConflictingInvitations" &&
      (has_new_times || absence_of(before) != absence_of(after))) {
    decline_during(tx, after, {});
  }
  for (const std::string& guest : holders_of(tx.world(), after)) {
    if (after["calendar"] == guest || (!has_new_times && !attendee_of(before, guest).is_null())) continue;
    if (const Value calendar = tx.find(calendars(), guest); calendar["is_room"].is_true()) {
      answer_for_room(tx, calendar, find_stored(tx.world(), after["key"].text()));
      continue;
    }
    for (const auto& [event, mark] : coming_absences(tx.world(), guest)) {
      const Value& mode = absence_of(event)["autoDeclineMode"];
      if (!is_cancelled(event) && !mode.is_null() && mode != "declineNone") decline_during(tx, event, after);
    }
  }
}

Operation respond_operation() {
  return {.name = "calendar.ui.respond",
          .summary = "Answers an invitation, by default the newest that awaits an answer, and mails its organizer.",
          .parameters = {{.name = "response", .required = true},
                         {.name = "event", .identifies = "event"},
                         {.name = "comment"}},
          .is_auxiliary = true,
          .handle = respond};
}

}  // namespace sandlot::google::calendar
