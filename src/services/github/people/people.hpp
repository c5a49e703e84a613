#pragma once

#include <string_view>
#include <vector>

#include "services/common/rest/api.hpp"

/// The endpoints of users, organisations and teams, and what they share.
namespace sandlot::github {

std::vector<rest::Endpoint> user_endpoints();
std::vector<rest::Endpoint> organization_endpoints();
std::vector<rest::Endpoint> team_endpoints();
std::vector<rest::Endpoint> team_access_endpoints();

/// Of the argument `username`, `org` or `team_slug`. Each refuses with 404 what the caller cannot see.
Value named_user(const Context& context);
Value named_organization(const Context& context);
Value named_team(const Context& context);

/// Whether the caller is a member, or an installation on it.
bool is_inside(const Context& context, const Value& organization);
/// Whether the caller is an owner, or an installation whose app has this permission.
bool governs(const Context& context, const Value& organization, std::string_view permission);
bool can_see_team(const Context& context, const Value& team);
/// Refuses all but its maintainers and the organisation's owners.
void require_maintainer(const Context& context, const Value& team);

/// The repositories that an account owns, whoever may see them.
std::vector<Value> repositories_of(const World& world, std::string_view owner);
Value show_full_organization(const Context& context, const Value& organization);

}  // namespace sandlot::github
