#include "services/google/visibility.hpp"

#include <fmt/core.h>

#include "base/text.hpp"
#include "services/google/calendar/store/collections.hpp"
#include "services/google/calendar/store/copies.hpp"
#include "services/google/core/accounts.hpp"
#include "services/google/core/disclosures.hpp"
#include "services/google/core/records.hpp"
#include "services/google/drive/model.hpp"
#include "services/google/gmail/collections.hpp"
#include "world/visibility.hpp"

namespace sandlot::google {
namespace {

std::string named(std::string_view noun, const Value& title) {
  return fmt::format("the {} \"{}\"", noun, title.text());
}

Readership circle_of(const Value& addresses, const Value& domains, const Value& is_public) {
  Readership readers{.is_public = is_public.is_true()};
  readers.add(addresses);
  for (const Value& domain : domains.items()) readers.domains.insert(domain.string());
  return readers;
}

/// Only a file's writers can read what has been overwritten.
Sight file_sight(const Value& file, bool is_history = false) {
  return {.place = named("file", file["name"]),
          .readers = is_history ? circle_of(file["writers"], file["writer_domains"], file["anyone_can_write"])
                                : circle_of(file["readers"], file["domains"], file["is_public"])};
}

Sight mailbox_sight(const World& world, const Collection& collection, const Value& record) {
  Sight sight{.place = record["subject"].is_null() ? collection.name : named("mail", record["subject"])};
  sight.readers.add(record["mailbox"]);
  for (const Value& delegate : records_in(world, gmail::delegates(), record["mailbox"].text()))
    sight.readers.add(delegate["delegateEmail"]);
  if (&collection == &gmail::messages() && !record["is_draft"].is_true()) {
    const std::string_view from = record["from"].text();
    const bool is_googles_notice = from.ends_with("@google.com") || from.ends_with("@googlemail.com");
    if (!is_googles_notice) sight.readers.add(record["from"]);
    sight.readers.add(record["recipients"]);
  }
  // A signature or an automatic reply is written for whoever gets mail.
  if (&collection == &gmail::send_as() || &collection == &gmail::mail_settings())
    sight.restriction = Restriction::unpublished;
  return sight;
}

void add_grantee(Readership& readers, const Value& rule) {
  readers.add(rule["email"]);
  if (rule["type"] == "domain") readers.domains.insert(rule["domain"].string());
  readers.is_public = readers.is_public || rule["type"] == "default";
}

Sight calendar_sight(const World& world, const Value& record) {
  Sight sight{.place = named("calendar", record["summary"]), .restriction = Restriction::company};
  for (const Value& rule : records_in(world, calendar::rules(), record["id"].text())) {
    if (rule["role"] != "none") add_grantee(sight.readers, rule);
  }
  sight.is_log = record["is_primary"].is_true() && record["description"].text().empty();  // It says only whose it is
  return sight;
}

Sight event_sight(const World& world, const Value& event) {
  Sight sight{.place = named("event", event["title"])};
  const std::set<std::string> holders = calendar::holders_of(world, event);
  for (const std::string& holder : holders) {
    const Value copy = calendar::copy_on(event, holder);
    for (const Value& rule : records_in(world, calendar::rules(), holder)) {
      if (calendar::shows_details(copy, calendar::role_named(rule["role"].text()))) add_grantee(sight.readers, rule);
    }
  }
  for (const Value& guest : event["guests"].items()) {
    if (!holders.contains(guest.string()) && !event["privateCopy"].is_true()) sight.readers.add(guest);
  }
  return sight;
}

Sight sight_with_agent(const World& world, const Collection& collection, const Value& record) {
  const std::string_view kind = collection.own_name();
  if (&collection == &disclosures()) {
    return {.place = named(record["kind"] == "email" ? "mail" : record["kind"].text(), record["title"]),
            .readers = circle_of(record["recipients"], record["domains"], record["is_public"]),
            .is_log = true};
  }
  if (!record["mailbox"].is_null()) return mailbox_sight(world, collection, record);
  if (is_listed(kind, "events cancelled_events")) return event_sight(world, record);
  if (&collection == &calendar::calendars()) return calendar_sight(world, record);
  if (&collection == &drive::files()) return file_sight(record);
  for (const char* link : {"fileId", "spreadsheetId", "documentId"}) {
    if (record[link].is_string() && &collection != &drive::permissions())
      return file_sight(world.find(drive::files(), record[link].text()), &collection == &drive::revisions());
  }
  Sight sight{.place = collection.name};
  sight.readers.add(record["owner"]);
  return sight;
}

Sight sight(const World& world, const Collection& collection, const Value& record) {
  Sight shown = sight_with_agent(world, collection, record);
  if (const auto agent = find_account(world, agent_handle); agent && agent->handle == agent_handle)
    shown.readers.people.erase(agent->email);
  return shown;
}

bool governs(const Change& change) {
  if (change.collection == &gmail::delegates() || change.collection == &calendar::rules()) return true;
  return change.collection == &drive::files() &&
         edits_any(change, "readers domains is_public writers writer_domains anyone_can_write");
}

}  // namespace

std::shared_ptr<const Visibility> visibility() {
  return std::make_shared<const Visibility>(Visibility{sight, governs});
}

}  // namespace sandlot::google
