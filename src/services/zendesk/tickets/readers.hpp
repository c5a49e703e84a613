#pragma once

#include <set>
#include <string>

#include "services/zendesk/listing.hpp"

/// Who can read a ticket from the customer's side.
namespace sandlot::zendesk {

using Addresses = std::set<std::string>;

bool takes_part(const Value& user, const Value& ticket);
/// Whether the user may read the tickets of the organization's other members.
bool shares_with(const World& world, const Value& user, const Value& organization_id);
/// Those that a user takes part in or that are shared with them, public or not.
Listing tickets_open_to(const World& world, const Value& user);

/// Each of a user's addresses signs them in.
Addresses addresses_of(const World& world, const Value& user_id);
/// Of the requester, the CCs, and those with whom the ticket's organization shares it.
Addresses readers_of(const World& world, const Value& ticket);
Addresses all_customers(const World& world);
/// Whether it is at a domain where none of the world's people has theirs.
bool is_outside_address(const World& world, const std::string& address);

}  // namespace sandlot::zendesk
