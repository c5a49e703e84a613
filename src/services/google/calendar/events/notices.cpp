#include "services/google/calendar/events/notices.hpp"

#include <fmt/core.h>

#include <string>
#include <utility>
#include <vector>

#include "base/text.hpp"
#include "services/common/html.hpp"
#include "services/google/calendar/store/collections.hpp"
#include "services/google/calendar/store/copies.hpp"
#include "services/google/gmail/deliver.hpp"

namespace sandlot::google::calendar {
namespace {

/// "2026-01-05 09:00 - 09:30 (Europe/London)", in the event's own zone.
std::string when(const Value& event) {
  if (span_of(event).is_all_day) return event["start"]["date"].string();
  const std::string_view start = event["start"]["dateTime"].text();
  const std::string end = moment_like(event["start"], time_of(event["end"]))["dateTime"].string();
  const std::string_view day = start.substr(0, 10);
  return fmt::format("{} {} - {}{} ({})", day, start.substr(11, 5), end.starts_with(day) ? "" : end.substr(0, 10) + " ",
                     end.substr(11, 5), event["start"]["timeZone"].text());
}

std::string details_of(const Value& event) {
  std::string text = fmt::format("{}\nWhen: {}\n", event["summary"].text(), when(event));
  const auto add = [&](std::string_view label, const Value& value) {
    if (!value.is_null()) text += fmt::format("{}: {}\n", label, value.text());
  };
  for (const Value& line : event["recurrence"].items()) add("Repeats", line);
  add("Where", event["location"]);
  add("Join", event["hangoutLink"]);
  add("Organizer", event["organizer"]["email"]);
  for (const Value& attendee : event["attendees"].items()) {
    if (event["guestsCanSeeOtherGuests"] != false) add("Guest", attendee["email"]);
  }
  const std::string_view description = event["description"].text();
  const bool has_markup = description.find("</") != std::string_view::npos;
  return fmt::format("{}\n{}", text, has_markup ? html_to_text(description) : std::string(description));
}

void mail(Transaction& tx, const Account& author, std::vector<std::string> to, std::string_view news,
          const Value& event, std::string text) {
  const std::string_view title = event["summary"].is_null() ? "(No title)" : event["summary"].text();
  gmail::Notice notice{.from_name = author.name,
                       .from = author.email,
                       .subject = fmt::format("{}: {} @ {}", news, title, when(event)),
                       .text = std::move(text)};
  // One each, as a guest may not be allowed to see the others.
  for (std::string& address : to) {
    notice.to = {std::move(address)};
    gmail::deliver(tx, notice);
  }
}

void mail_reply(Transaction& tx, const Account& author, const Value& before, const Value& after) {
  const Value attendee = attendee_of(after, author.email);
  const Value& reply = attendee["responseStatus"];
  const Value was = attendee_of(before, author.email)["responseStatus"];
  const Value& organizer = after["organizer"]["email"];
  if (was.is_null() || reply.is_null() || reply == was || reply == "needsAction" || organizer == author.email) return;
  const std::string_view news = reply == "accepted"   ? "Accepted"
                                : reply == "declined" ? "Declined"
                                                      : "Tentatively Accepted";
  mail(tx, author, {organizer.string()}, news, after,
       fmt::format("{} has {} this invitation.\n{}", author.name, to_lower(news), attendee["comment"].text()));
}

bool is_invited(const Value& event, std::string_view email) {
  return !is_cancelled(event) && !attendee_of(event, email).is_null();
}

}  // namespace

Value send_notices(Transaction& tx, const Account& author, const Value& before, const Value& after,
                   std::string_view updates) {
  const bool has_changed = pick(before, shared_fields) != pick(after, shared_fields) ||
                           is_cancelled(before) != is_cancelled(after) || before["organizer"] != after["organizer"];
  Value notified = has_changed || before["notified"].is_null() ? Value::list() : before["notified"];
  if (updates == "none" || after["privateCopy"].is_true()) return after.with("notified", notified);
  const auto guests = [&](const Value& event, auto&& is_concerned) {
    std::vector<std::string> found;
    for (const Value& attendee : event["attendees"].items()) {
      const std::string email = attendee["email"].string();
      if (email == author.email || attendee["resource"].is_true() || !is_invited(event, email) || !is_concerned(email))
        continue;
      if (updates != "all" && !is_outsider(tx.world(), email)) continue;
      found.push_back(email);
      if (!notified.contains(email)) notified = notified.appended(email);
    }
    return found;
  };
  const auto tell = [&](std::string_view news, const Value& event, auto&& is_concerned) {
    if (auto to = guests(event, is_concerned); !to.empty())
      mail(tx, author, std::move(to), news, event, details_of(event));
  };
  tell("Invitation", after, [&](std::string_view email) { return !is_invited(before, email); });
  tell("Updated invitation", after, [&](std::string_view email) { return has_changed && is_invited(before, email); });
  tell("Canceled event", before, [&](std::string_view email) { return !is_invited(after, email); });
  if (updates == "all") mail_reply(tx, author, before, after);
  return after.with("notified", notified);
}

}  // namespace sandlot::google::calendar
