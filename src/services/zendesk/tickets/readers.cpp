#include "services/zendesk/tickets/readers.hpp"

#include <algorithm>
#include <string_view>

#include "base/text.hpp"
#include "services/zendesk/listing.hpp"
#include "services/zendesk/people/people.hpp"

namespace sandlot::zendesk {

bool takes_part(const Value& user, const Value& ticket) {
  return ticket["requester_id"] == user["id"] || ticket["email_cc_ids"].contains(user["id"]);
}

bool shares_with(const World& world, const Value& user, const Value& organization_id) {
  const bool would_share = user["ticket_restriction"] == "organization" ||
                           find_record(world, organizations(), organization_id)["shared_tickets"].is_true();
  return would_share && !find_membership(world, organization_club, user["id"], organization_id).is_null();
}

std::vector<Value> tickets_open_to(const World& world, const Value& user) {
  const auto is_open = [&](const Value& ticket) {
    return takes_part(user, ticket) || shares_with(world, user, ticket["organization_id"]);
  };
  return listing_of(world, tickets()).where(is_open).all();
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
  for (const Value& user : members_of(world, organization_club, organization_id)) {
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
