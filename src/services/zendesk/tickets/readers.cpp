#include "services/zendesk/tickets/readers.hpp"

#include <algorithm>
#include <string_view>

#include "base/text.hpp"
#include "services/common/paging.hpp"
#include "services/zendesk/indexes.hpp"
#include "services/zendesk/people/people.hpp"

namespace sandlot::zendesk {
namespace {

/// Unless an organization shares with all its members, these are they or those with the right, whichever are fewer.
std::vector<Value> possible_sharers(const World& world, const Value& organization_id) {
  if (!find_record(world, organizations(), organization_id)["shared_tickets"].is_true()) {
    const Records entitled = world.index(users(), "seeing_organization");
    const Page members =
        read_page(world.index(organization_memberships(), "organization_id"),
                  {.keys = KeyRange::starting_with(prefix_of(organization_id)), .limit = entitled.size()});
    if (!members.next_key.empty()) return records_under(entitled);
  }
  return members_of(world, organization_club, organization_id);
}

}  // namespace

bool takes_part(const Value& user, const Value& ticket) {
  return ticket["requester_id"] == user["id"] || ticket["email_cc_ids"].contains(user["id"]);
}

bool shares_with(const World& world, const Value& user, const Value& organization_id) {
  const bool would_share = user["ticket_restriction"] == "organization" ||
                           find_record(world, organizations(), organization_id)["shared_tickets"].is_true();
  return would_share && !find_membership(world, organization_club, user["id"], organization_id).is_null();
}

Listing tickets_open_to(const World& world, const Value& user) {
  Records open = all_having(world, tickets(), "email_cc_ids", user["id"]);
  const auto add = [&](std::string_view field, const Value& id) {
    for (const Value& ticket : all_with(world, tickets(), field, id)) open.assign(key_of(ticket["id"]), ticket);
  };
  add("requester_id", user["id"]);
  for (const Value& organization : clubs_of(world, organization_club, user["id"])) {
    if (shares_with(world, user, organization["id"])) add("organization_id", organization["id"]);
  }
  return {open};
}

Addresses addresses_of(const World& world, const Value& user_id) {
  Addresses addresses;
  for (const Value& identity : all_with(world, identities(), "user_id", user_id)) {
    if (identity["type"] == "email" || identity["type"] == "google") addresses.insert(identity["value"].string());
  }
  return addresses;
}

Addresses readers_of(const World& world, const Value& ticket) {
  Addresses readers = addresses_of(world, ticket["requester_id"]);
  for (const Value& id : ticket["email_cc_ids"].items()) readers.merge(addresses_of(world, id));
  const Value& organization_id = ticket["organization_id"];
  for (const Value& user : possible_sharers(world, organization_id)) {
    if (shares_with(world, user, organization_id)) readers.merge(addresses_of(world, user["id"]));
  }
  return readers;
}

Addresses all_customers(const World& world) {
  Addresses customers;
  for (const Value& user : records_under(world.records(users()))) {
    if (!is_staff(user)) customers.merge(addresses_of(world, user["id"]));
  }
  return customers;
}

bool is_outside_address(const World& world, const std::string& address) {
  const auto domain_of = [](std::string_view email) { return to_lower(email.substr(email.rfind('@') + 1)); };
  const std::string domain = domain_of(address);
  return domain != domain_of(agent_email) && std::ranges::none_of(world.blueprint().people, [&](const Person& person) {
           return domain_of(person.email) == domain;
         });
}

}  // namespace sandlot::zendesk
