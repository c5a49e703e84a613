#include <fmt/core.h>

#include <algorithm>
#include <map>
#include <string>
#include <utility>
#include <vector>

#include "base/spellings.hpp"
#include "base/text.hpp"
#include "services/common/objects.hpp"
#include "services/google/calendar/endpoints.hpp"
#include "services/google/calendar/events/content.hpp"
#include "services/google/calendar/input.hpp"
#include "services/google/calendar/store/collections.hpp"
#include "services/google/calendar/store/copies.hpp"
#include "services/google/calendar/store/saving.hpp"
#include "services/google/core/addresses.hpp"

namespace sandlot::google::calendar {
namespace {

namespace chrono = std::chrono;

/// The ids of the calendars that are nobody's primary one, by label.
using Labels = std::map<std::string, std::string>;

std::string read_choice(const Node& node, std::string_view noun, std::string_view words) {
  const auto all = split(words, ' ');
  const std::vector<std::string> choices(all.begin(), all.end());
  return choices[node.choice(noun, choices)];
}

Role read_role(const Node& node) { return role_named(read_choice(node, "role", role_names)); }

Value optional_text(const Node& node) { return node ? Value(node.text()) : Value(); }

Value read_zone(const Node& node) {
  if (node && !Zone::find(node.text()))
    node.fail(fmt::format("unknown time zone \"{}\"", node.text()), "write it as in Europe/London");
  return optional_text(node);
}

std::string read_email(const World& world, const Node& node) {
  const auto address = plain_address(read_address(world, node));
  if (!address) node.fail(fmt::format("\"{}\" is not an email address", node.text()));
  return *address;
}

/// A label of a calendar, or else a person.
std::string read_guest(const World& world, const Labels& labels, const Node& node) {
  const auto found = labels.find(node.text());
  return found != labels.end() ? found->second : read_email(world, node);
}

void share(Transaction& tx, const Value& calendar, const Node& shared_with) {
  for (const Node& member : shared_with.members()) {
    const std::string name = member.key().text();
    const Role role = read_role(member);
    if (name == "domain" || name == "public") {
      if (name == "public" && role > Role::reader) member.fail("the public can at most read a calendar");
      store_rule(tx, calendar, name == "public" ? "default" : "domain:" + domain_of(tx.world()), role);
      continue;
    }
    const std::string email = read_email(tx.world(), member.key());
    if (calendar["owner"] == email) member.key().fail("this is the calendar's owner");
    store_rule(tx, calendar, "user:" + email, role);
    if (role == Role::none || !find_account(tx.world(), email)) continue;
    store_list_entry(tx, email, calendar["id"].text(), Value::object({{"selected", true}}));
  }
}

void seed_calendar(Transaction& tx, Labels& labels, const Node& node, Role usual) {
  const std::string label = node.key().text();
  const Value details = compact({{"summary", optional_text(node["name"])},
                                 {"description", optional_text(node["description"])},
                                 {"timeZone", read_zone(node["timezone"])}});
  if (!node["owner"]) {
    node.allow_keys({"name", "description", "timezone", "shared_with", "owner"});
    if (!find_account(tx.world(), label) && node["name"])
      node.fail("a calendar that is not a person's needs an `owner`");
    const Value primary = tx.find(calendars(), read_account(tx.world(), node.key()).email);
    share(tx, store_calendar(tx, primary.with(details)), node["shared_with"]);
    return;
  }
  node.allow_keys({"name", "description", "timezone", "shared_with", "owner", "room"});
  if (find_account(tx.world(), label)) node["owner"].key().fail("a person's own calendar has no `owner`");
  const Account owner = read_account(tx.world(), node["owner"]);
  const bool is_room = node["room"].boolean_or(false);
  labels[label] = secondary_id(label, is_room);
  const Value usual_details = Value::object({{"id", labels[label]},
                                             {"label", label},
                                             {"summary", label},
                                             {"timeZone", owner.timezone},
                                             {"is_room", is_room}});
  const Value calendar = add_calendar(tx, usual_details.with(details), owner.email);
  if (usual != Role::none) store_rule(tx, calendar, "domain:" + domain_of(tx.world()), usual);
  share(tx, calendar, node["shared_with"]);
}

/// A date, a number of days after the world's first, or a day of the world's first week.
chrono::local_days read_day(const Node& node, chrono::local_days today) {
  constexpr std::int64_t furthest = 36'500;
  if (node.value().is_number()) return today + chrono::days(node.integer(-furthest, furthest));
  const auto spelt = spellings::respell_time(node.text());
  if (const auto date = parse_date(spelt.value_or(""))) return chrono::floor<chrono::days>(Zone().local(*date));
  const auto weekday = parse_weekday(node.text());
  if (!weekday) node.fail(fmt::format("\"{}\" is not a day", node.text()), "write it as in 2026-01-07, wednesday or 2");
  return today - (chrono::weekday(today) - chrono::Monday) + (*weekday - chrono::Monday);
}

Value read_times(const Node& node, Time now, const Value& zone_name) {
  const Time day = Zone().instant(read_day(node.require("day"), chrono::floor<chrono::days>(Zone().local(now))));
  const Node at = node["at"];
  const Node lasting = node["for"];
  const Duration usual = at ? chrono::hours(1) : chrono::hours(24);
  const Duration length = lasting ? lasting.duration() : usual;
  if (!at) {
    if (length < usual || length % usual != Duration()) lasting.fail("an event without `at` lasts whole days");
    const auto date = [](Time time) { return Value::object({{"date", format_date(time)}}); };
    return Value::object({{"start", date(day)}, {"end", date(day + length)}});
  }
  const std::string spelt = spellings::respell_time(fmt::format("{} {}", format_date(day), at.text())).value_or("");
  const auto clock = parse_date_time(spelt);
  // The zone is the event's.
  if (!clock || parse_time(spelt))
    at.fail(fmt::format("\"{}\" is not a time of day", at.text()), "write it as in \"09:30\"");
  const Time start = Zone::named(zone_name.text()).instant(clock->local);
  const auto moment = [&](Time time) {
    return Value::object({{"dateTime", format_time(time)}, {"timeZone", zone_name}});
  };
  return Value::object({{"start", moment(start)}, {"end", moment(start + length)}});
}

/// A list of people who have accepted, or a map to each one's reply. The organizer of a meeting attends it.
Value read_attendees(const World& world, const Labels& labels, const Node& guests, const Value& calendar) {
  std::vector<Value> attendees;
  const auto add = [&](const Value& email, std::string_view reply) {
    attendees.push_back(Value::object({{"email", email}, {"responseStatus", reply}}));
  };
  if (guests.value().is_object()) {
    for (const Node& guest : guests.members()) {
      add(read_guest(world, labels, guest.key()),
          read_choice(guest, "reply", "needsAction accepted declined tentative"));
    }
  } else if (guests) {
    for (const Node& guest : guests.one_or_more()) add(read_guest(world, labels, guest), "accepted");
  }
  if (!attendees.empty() && calendar["is_primary"].is_true()) add(calendar["id"], "accepted");
  return Value::list(std::move(attendees));
}

Value read_recurrence(const Node& node) {
  if (!node) return {};
  std::vector<Value> lines;
  for (const Node& line : node.one_or_more()) {
    lines.emplace_back((line.text().find(':') == std::string::npos ? "RRULE:" : "") + line.text());
  }
  return Value::list(std::move(lines));
}

void seed_event(Transaction& tx, const Labels& labels, const Node& node) {
  node.allow_keys({"calendar", "title", "description", "location", "day", "at", "for", "timezone", "repeat", "guests",
                   "private", "free", "out_of_office", "guests_can_modify"});
  const World& world = tx.world();
  const Node holder = node.require("calendar");
  const Value calendar = world.find(calendars(), read_guest(world, labels, holder));
  if (calendar.is_null()) holder.fail(fmt::format("\"{}\" has no calendar", holder.text()), "add them to `people`");
  const Value zone = node["timezone"] ? read_zone(node["timezone"]) : calendar["timeZone"];
  const bool is_away = node["out_of_office"].boolean_or(false);
  const Value absence = Value::object({{"autoDeclineMode", "declineOnlyNewConflictingInvitations"},
                                       {"declineMessage", "Declined because I am out of office"}});
  const Value fields = read_times(node, tx.now(), zone)
                           .with(compact({{"summary", node.require("title").text()},
                                          {"description", optional_text(node["description"])},
                                          {"location", optional_text(node["location"])},
                                          {"recurrence", read_recurrence(node["repeat"])},
                                          {"attendees", read_attendees(world, labels, node["guests"], calendar)},
                                          {"visibility", only_if(node["private"].boolean_or(false), "private")},
                                          {"transparency", only_if(node["free"].boolean_or(false), "transparent")},
                                          {"guestsCanModify", node["guests_can_modify"].boolean_or(false)},
                                          {"eventType", only_if(is_away, "outOfOffice")},
                                          {"outOfOfficeProperties", only_if(is_away, absence)}}));
  try {
    const Value event = new_event(tx, calendar, calendar["owner"].text(), {}, checked_event(tx, calendar, fields, {}));
    store_event(tx, {}, event.with("label", node.key().text()).with("notified", Value::list()));
  } catch (const Refusal& refusal) {
    const bool is_about_rules = node["repeat"] && refusal.code != "eventTypeRestriction";
    (is_about_rules ? node["repeat"] : node).fail("Calendar would refuse this event", refusal.detail);
  }
}

}  // namespace

void seed(Transaction& tx, const Node& section) {
  section.allow_keys({"sharing", "calendars", "events"});
  const Role usual = section["sharing"] ? read_role(section["sharing"]) : Role::reader;
  const std::string colleagues = "domain:" + domain_of(tx.world());
  for (const Account& account : accounts(tx.world())) {
    const Value details =
        Value::object({{"id", account.email}, {"summary", account.email}, {"timeZone", account.timezone}});
    const Value calendar = add_calendar(tx, details, account.email);
    if (usual != Role::none && !is_external(tx.world(), account.email)) store_rule(tx, calendar, colleagues, usual);
  }
  Labels labels;
  for (const Node& calendar : section["calendars"].members()) seed_calendar(tx, labels, calendar, usual);
  for (const Node& event : section["events"].members()) seed_event(tx, labels, event);
}

}  // namespace sandlot::google::calendar
