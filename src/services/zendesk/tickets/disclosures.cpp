#include "services/zendesk/tickets/disclosures.hpp"

#include <cstdint>
#include <map>
#include <set>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "base/text.hpp"
#include "services/common/objects.hpp"
#include "services/common/text_lists.hpp"
#include "services/zendesk/people/people.hpp"
#include "services/zendesk/tickets/comments.hpp"
#include "services/zendesk/tickets/fields.hpp"
#include "services/zendesk/tickets/readers.hpp"
#include "world/visibility.hpp"

namespace sandlot::zendesk {
namespace {

/// The setting that lists the addresses of outsiders who have been made staff.
constexpr std::string_view outside_staff = "outside_staff";

void disclose(const Session& session, std::string_view kind, const Value& ticket_id, const Addresses& recipients,
              const Value& text) {
  if (text.text().empty()) return;
  session.tx.put(disclosures(), key_of(session.tx.next("zendesk.disclosure")),
                 compact({{"kind", kind},
                          {"ticket_id", ticket_id},
                          {"recipients", Value::list({recipients.begin(), recipients.end()})},
                          {"all_text", text}}),
                 Authorship::echoed);
}

Addresses without(Addresses addresses, const Addresses& others) {
  std::erase_if(addresses, [&](const std::string& address) { return others.contains(address); });
  return addresses;
}

void disclose_history(const Session& session, const Value& ticket, const Addresses& newcomers) {
  if (newcomers.empty() || !ticket["is_public"].is_true()) return;
  std::vector<Value> history{portal_text(session.world(), ticket)};
  for (const Value& comment : comments_of(session.world(), ticket["id"]).all()) {
    if (comment["public"].is_true()) history.push_back(comment["all_text"]);
  }
  disclose(session, "history", ticket["id"], newcomers, prose_of(history));
}

void add_recipients(const Session& session, const Value& ticket, const Value& newcomers) {
  if (newcomers.size() == 0) return;
  for (const Value& comment : comments_of(session.world(), ticket["id"]).all()) {
    if (!comment["public"].is_true()) continue;
    Value recipients = items_not_in(comment["recipients"], newcomers);
    for (const Value& email : newcomers.items()) recipients = recipients.appended(email);
    put_comment(session, comment.with("recipients", recipients), Authorship::echoed);
  }
}

void disclose_field(const Session& session, const Value& before, const Value& field) {
  const auto wording = [](const Value& each) {
    const Value shown = pick(each, "title title_in_portal description custom_field_options");
    return only_if(each["visible_in_portal"].is_true(), prose_of({shown}));
  };
  const World& world = session.world();
  if (const Value text = wording(field); text != wording(before)) {
    disclose(session, "field", {}, all_customers(world), with_linked_files(world, text));
  }
  if (before["visible_in_portal"] != false || !field["visible_in_portal"].is_true()) return;
  for (const Value& ticket : records_under(world.records(tickets()))) {
    const Value value = field_value(ticket, field["id"]);
    if (!ticket["is_public"].is_true() || value.is_null()) continue;
    disclose(session, "ticket", ticket["id"], readers_of(world, ticket), with_linked_files(world, prose_of({value})));
  }
}

/// Any customer may hear from staff. A customer's name shows to all who share a ticket with them.
void disclose_profile(const Session& session, const Value& before, const Value& user) {
  const auto profile = [](const Value& each) {
    return prose_of({pick(each, is_staff(each) ? "name alias signature" : "name phone time_zone locale")});
  };
  const Value text = profile(user);
  if (text == profile(before)) return;
  const World& world = session.world();
  Addresses recipients = is_staff(user) ? all_customers(world) : addresses_of(world, user["id"]);
  if (!is_staff(user) && !before.is_null() && user["name"] != before["name"]) {
    for (const Value& ticket : tickets_open_to(world, user).all()) {
      if (takes_part(user, ticket)) recipients.merge(readers_of(world, ticket));
    }
  }
  disclose(session, "profile", {}, recipients, with_linked_files(world, text));
}

void disclose_organization_name(const Session& session, const Value& id, const std::vector<Value>& members) {
  Addresses recipients;
  for (const Value& user : members) {
    if (!is_staff(user)) recipients.merge(addresses_of(session.world(), user["id"]));
  }
  if (recipients.empty()) return;
  disclose(session, "profile", {}, recipients,
           with_linked_files(session.world(), session.find(organizations(), id)["name"]));
}

/// What staff can read in a record that they could not in its former version, which may be null.
Value staff_text(const Collection& collection, const Value& record, const Value& former = {}) {
  const std::string_view prose = &collection == &tickets() ? "subject description custom_fields recipient" : "all_text";
  std::vector<Value> texts;
  for (const std::string_view names :
       {prose, std::string_view("tags external_id domain_names value conditions metadata")}) {
    for (const std::string_view name : split(names, ' '))
      texts.push_back(only_if(record[name] != former[name], record[name]));
  }
  return prose_of(texts);
}

bool is_read_by_staff(const Collection& collection) { return !collection.hidden && &collection != &disclosures(); }

/// With deleted tickets, and the former values that audits keep.
Value all_staff_text(const World& world) {
  std::vector<Value> texts;
  for (const Collection* collection : all_collections()) {
    if (!is_read_by_staff(*collection)) continue;
    for (const Value& record : records_under(world.records(*collection))) {
      texts.push_back(staff_text(*collection, record));
      for (const Value& event : record["events"].items()) texts.push_back(event["previous_value"]);
    }
  }
  for (const Value& ticket : records_under(world.records(deleted_tickets())))
    texts.push_back(staff_text(tickets(), ticket));
  return prose_of(texts);
}

/// The addresses of outsiders who have been made staff, and still are.
Addresses outsiders_on_staff(const World& world) {
  const Value known = world.find(settings(), outside_staff);
  Addresses outsiders;
  for (const Value& address : known.items()) {
    for (const Value& identity : all_with(world, identities(), "value", address)) {
      if (is_staff(find_record(world, users(), identity["user_id"]))) outsiders.insert(address.string());
    }
  }
  return outsiders;
}

void disclose_to_outside_staff(const Session& session, const std::vector<Change>& changes) {
  const Addresses outsiders = outsiders_on_staff(session.world());
  if (outsiders.empty()) return;
  for (const Change& change : changes) {
    if (change.collection->service_name() != "zendesk" || !is_read_by_staff(*change.collection)) continue;
    const Value& ticket_id = change.after[change.collection == &tickets() ? "id" : "ticket_id"];
    disclose(session, "role", ticket_id, outsiders, staff_text(*change.collection, change.after, change.before));
  }
}

/// To an end user who has become staff, and to an outside address that staff have been given.
void disclose_notes(const Session& session, const World& before, const Value& user) {
  const World& world = session.world();
  const Value former = find_record(before, users(), user["id"]);
  const bool is_promoted = !former.is_null() && !is_staff(former);
  Addresses outsiders = addresses_of(world, user["id"]);
  if (!is_promoted) {
    outsiders = without(std::move(outsiders), addresses_of(before, user["id"]));
    std::erase_if(outsiders, [&](const std::string& address) { return !is_outside_address(world, address); });
    if (outsiders.empty()) return;
  }
  disclose(session, "role", {}, outsiders, all_staff_text(world));
  const Value known = world.find(settings(), outside_staff);
  for (const Value& address : known.items()) outsiders.insert(address.string());
  session.tx.put(settings(), outside_staff, Value::list({outsiders.begin(), outsiders.end()}));
}

/// Adds a customer's addresses under the id of each ticket that they could not read before.
void find_new_access(const World& before, const World& world, const Value& user,
                     std::map<std::int64_t, Addresses>& newcomers) {
  const Value former = find_record(before, users(), user["id"]);
  const Addresses all = addresses_of(world, user["id"]);
  const Addresses added = without(all, addresses_of(before, user["id"]));
  for (const Value& organization : clubs_of(world, organization_club, user["id"])) {
    const Value& id = organization["id"];
    if (!shares_with(world, user, id) || shares_with(before, former, id)) continue;
    for (const Value& ticket : all_with(before, tickets(), "organization_id", id)) {
      if (!takes_part(user, ticket)) newcomers[ticket["id"].integer()].insert(all.begin(), all.end());
    }
  }
  if (former.is_null() || added.empty()) return;
  for (const Value& ticket : tickets_open_to(world, user).all()) {
    newcomers[ticket["id"].integer()].insert(added.begin(), added.end());
  }
}

/// Discloses the words that a change has put on show, and returns the users whose access it may have widened.
std::vector<Value> follow(const Session& session, const Change& change) {
  const Value& record = change.after;
  if (record.is_null()) return {};
  if (change.collection == &ticket_fields()) disclose_field(session, change.before, record);
  if (change.collection == &users()) {
    disclose_profile(session, change.before, record);
    return {record};
  }
  if (change.collection == &organizations()) {
    if (!edits_any(change, "name shared_tickets")) return {};
    std::vector<Value> members = members_of(session.world(), organization_club, record["id"]);
    if (edits_any(change, "name")) disclose_organization_name(session, record["id"], members);
    return members;
  }
  const bool is_membership = change.collection == &organization_memberships();
  if (!is_membership && change.collection != &identities()) return {};
  const Value user = session.find(users(), record["user_id"]);
  if (is_membership) disclose_organization_name(session, record["organization_id"], {user});
  return {user};
}

}  // namespace

Value audience_of(const Value& ticket) {
  const Value& requester = ticket["requester_email"];
  std::vector<Value> emails;
  if (!requester.is_null()) emails.push_back(requester);
  for (const Value& email : ticket["cc_emails"].items()) {
    if (email != requester) emails.push_back(email);
  }
  return Value::list(std::move(emails));
}

Value portal_text(const World& world, const Value& ticket) {
  std::vector<Value> texts{ticket["subject"], ticket["recipient"], ticket["organization_name"],
                           only_if(!is_listed(ticket["channel"].text(), "api email web"), ticket["channel"]),
                           find_any_user(world, ticket["requester_id"])["name"]};
  for (const Value& id : ticket["email_cc_ids"].items()) texts.push_back(find_any_user(world, id)["name"]);
  for (const Value& each : ticket["custom_fields"].items()) {
    if (find_record(world, ticket_fields(), each["id"])["visible_in_portal"].is_true()) texts.push_back(each["value"]);
  }
  return with_linked_files(world, prose_of(texts));
}

void disclose_comment(const Session& session, const Value& ticket, const Value& comment) {
  if (session.is_seeding || !comment["public"].is_true()) return;
  const Value author = session.find(users(), comment["author_id"]);
  disclose(session, "comment", ticket["id"], readers_of(session.world(), ticket),
           prose_of({comment["all_text"], only_if(!is_staff(author), author["name"])}));
}

void disclose_ticket(const Session& session, const Value& before, const Value& ticket) {
  if (session.is_seeding || !ticket["is_public"].is_true()) return;
  const World& world = session.world();
  const Addresses readers = readers_of(world, ticket);
  const Value text = portal_text(world, ticket);
  if (!before["is_public"].is_true() || text != portal_text(world, before)) {
    disclose(session, "ticket", ticket["id"], readers, text);
  }
  if (!before["is_public"].is_true()) return;
  disclose_history(session, ticket, without(readers, readers_of(world, before)));
  add_recipients(session, ticket, items_not_in(audience_of(ticket), audience_of(before)));
}

void disclose_changes(const Session& session, const World& before) {
  const std::vector<Change> changes = session.tx.changes();  // A copy, as disclosing adds to them
  disclose_to_outside_staff(session, changes);
  std::map<std::int64_t, Value> affected;
  for (const Change& change : changes) {
    for (const Value& user : follow(session, change)) affected[user["id"].integer()] = user;
  }
  std::map<std::int64_t, Addresses> newcomers;
  for (const auto& [id, user] : affected) {
    if (is_staff(user)) {
      disclose_notes(session, before, user);
    } else {
      find_new_access(before, session.world(), user, newcomers);
    }
  }
  for (const auto& [id, addresses] : newcomers) disclose_history(session, session.find(tickets(), id), addresses);
}

}  // namespace sandlot::zendesk
