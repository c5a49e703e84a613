#pragma once

#include <string>
#include <string_view>

#include "world/service.hpp"

/// Users, organisations and teams. Other records name an account by its login, in the case that its own record has.
namespace sandlot::github {

/// By lower-case login, which for a person is their handle. Indexes: "id", "email".
const Collection& users();
/// By lower-case login. Index: "id".
const Collection& organizations();
/// By `key_in(the organisation's id, lower-case login)`.
const Collection& memberships();
/// By `key_in(the organisation's id, id)`. Indexes: "id", "slug", "parent".
const Collection& teams();
/// By `key_in(the team's id, lower-case login)`. Index: "user".
const Collection& team_memberships();

/// Each is null if there is none, and ignores case. A user has `login`, `id`, `name`, `email` and `type`.
Value find_user(const World& world, std::string_view login);
Value find_user_by_email(const World& world, std::string_view email);
Value find_organization(const World& world, std::string_view login);
Value find_account(const World& world, std::string_view login);
/// It has `id`, `slug`, `name` and `org`.
Value find_team(const World& world, std::string_view organization, std::string_view slug);

/// Whom a credential acts as: "agent[bot]" for an installation's token. Empty if the request had none.
std::string login_of(const World& world, const Actor& actor);
inline std::string login_of(const Context& context) { return login_of(context.tx.world(), context.actor); }

/// An invitation that is still pending counts for none of these.
bool is_member(const World& world, std::string_view organization, std::string_view login);
bool is_owner(const World& world, std::string_view organization, std::string_view login);
/// Of the team itself or of one below it.
bool is_on_team(const World& world, const Value& team, std::string_view login);

/// GitHub's "simple user", for a user or an organisation. Null for an empty login, and "ghost" for an unknown one.
Value show_user(const World& world, std::string_view login);
/// The same for a list of logins.
Value show_users(const World& world, const Value& logins);
Value show_organization(const Value& organization);
Value show_team(const World& world, const Value& team);

}  // namespace sandlot::github
