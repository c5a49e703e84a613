#include "services/google/calendar/store/sight.hpp"

#include <map>
#include <set>
#include <utility>
#include <vector>

#include "base/text.hpp"
#include "services/common/html.hpp"
#include "services/google/calendar/store/collections.hpp"
#include "services/google/calendar/store/copies.hpp"
#include "services/google/core/disclosures.hpp"
#include "services/google/core/records.hpp"

namespace sandlot::google::calendar {
namespace {

using Texts = std::vector<std::string>;
/// As the ids of rules: "user:ADDRESS", "group:ADDRESS", "domain:NAME" and "default".
using Readers = std::set<std::string>;

void add_strings(Texts& texts, const Value& value) {
  if (!value.text().empty()) texts.push_back(value.string());
  for (const Value& item : value.items()) add_strings(texts, item);
  for (const Member& member : value.members()) add_strings(texts, member.value);
}

void add_properties(Texts& texts, const Value& properties) {
  for (const auto& [name, value] : properties.members()) texts.push_back(name.string() + "=" + value.string());
}

Texts texts_of(const Value& copy) {
  Texts texts;
  for (const char* name : {"summary", "description", "location", "attachments"}) add_strings(texts, copy[name]);
  add_strings(texts, copy["organizer"]["displayName"]);
  if (copy["iCalUID"] != copy["recurringEventId"].string() + "@google.com" &&
      copy["iCalUID"] != copy["id"].string() + "@google.com") {
    add_strings(texts, copy["iCalUID"]);
  }
  // The rest of a conference that Calendar made is in nobody's words.
  const Value& conference = copy["conferenceData"];
  add_strings(texts, conference["createRequest"].is_null() ? conference : conference["notes"]);
  // Markup may hide words from a search, and the plain text may lack what is in a link.
  if (const std::string_view html = copy["description"].text(); html.find_first_of("<&") != std::string_view::npos) {
    if (std::string plain = html_to_text(html); plain != html) texts.push_back(std::move(plain));
  }
  if (copy["eventType"] != "default") add_strings(texts, pick(copy, typed_fields));
  for (const Value& attendee : copy["attendees"].items()) {
    add_strings(texts, attendee["displayName"]);
    add_strings(texts, attendee["comment"]);
  }
  for (const Member& kind : copy["extendedProperties"].members()) add_properties(texts, kind.value);
  return texts;
}

/// Who can read each of an event's texts. An event without any still shows that it is there, as the empty text.
std::map<std::string, Readers> readers_of(const World& world, const Value& event) {
  std::map<std::string, Readers> readers;
  const auto add = [&](const Value& copy, const Readers& more) {
    readers[""].insert(more.begin(), more.end());
    for (const std::string& text : texts_of(copy)) readers[text].insert(more.begin(), more.end());
  };
  const std::set<std::string> holders = holders_of(world, event);
  for (const std::string& calendar : holders) {
    const Value copy = copy_on(event, calendar);
    Readers allowed;
    for (const Value& rule : records_in(world, rules(), calendar)) {
      if (shows_details(copy, role_named(rule["role"].text()))) allowed.insert(rule["id"].string());
    }
    add(copy, allowed);
  }
  if (event["privateCopy"].is_true()) return readers;
  for (const Value& attendee : event["attendees"].items()) {
    const std::string email = attendee["email"].string();
    if (!holders.contains(email)) add(copy_on(event, email), {"user:" + email});
  }
  return readers;
}

void disclose_to(Transaction& tx, std::string_view author, const Readers& readers, Disclosure disclosure) {
  for (const std::string& reader : readers) {
    std::string name = reader.substr(reader.find(':') + 1);
    if (reader == "default") {
      disclosure.is_public = true;
    } else if (name != author) {
      (reader.starts_with("domain:") ? disclosure.domains : disclosure.recipients).push_back(std::move(name));
    }
  }
  disclose(tx, disclosure);
}

Disclosure disclosure_of(const Value& calendar, Texts texts) {
  add_strings(texts, pick(calendar, "description location"));
  return {.kind = "calendar",
          .id = calendar["id"].string(),
          .title = calendar["summary"].string(),
          .text = join(texts, "\n")};
}

}  // namespace

std::string all_text_of(const Value& event) {
  Texts texts = texts_of(event);
  add_strings(texts, event["source"]);
  for (const Member& copy : event["guest_copies"].members()) {
    for (std::string& text : texts_of(copy.value)) texts.push_back(std::move(text));
    add_properties(texts, copy.value["private"]);
  }
  return join(texts, "\n");
}

void disclose_event(Transaction& tx, std::string_view author, const Value& before, const Value& after) {
  auto earlier = readers_of(tx.world(), before);
  std::map<Readers, Texts> news;
  for (auto& [text, readers] : readers_of(tx.world(), after)) {
    for (const std::string& reader : earlier[text]) readers.erase(reader);
    if (readers.empty()) continue;
    Texts& texts = news[readers];
    if (!text.empty() && after["summary"] != text) texts.push_back(text);
  }
  for (const auto& [readers, texts] : news) {
    disclose_to(
        tx, author, readers,
        {.kind = "event", .id = after["id"].string(), .title = after["summary"].string(), .text = join(texts, "\n")});
  }
}

void disclose_calendar(Transaction& tx, std::string_view author, const Value& calendar) {
  Readers readers;
  for (const Value& rule : records_in(tx.world(), rules(), calendar["id"].text())) readers.insert(rule["id"].string());
  disclose_to(tx, author, readers, disclosure_of(calendar, {}));
}

void disclose_by_rule(Transaction& tx, std::string_view author, const Value& rule, Role before) {
  const Role role = role_named(rule["role"].text());
  if (role <= before) return;
  const std::string_view calendar = rule["calendar"].text();
  Texts texts;
  for (const auto& [event, mark] : events_on(tx.world(), calendar)) {
    const Value copy = copy_on(event, calendar);
    if (!shows_details(copy, role) || shows_details(copy, before)) continue;
    for (std::string& text : texts_of(copy)) texts.push_back(std::move(text));
  }
  disclose_to(tx, author, {rule["id"].string()}, disclosure_of(tx.find(calendars(), calendar), std::move(texts)));
}

}  // namespace sandlot::google::calendar
