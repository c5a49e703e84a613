#pragma once

#include <string>
#include <string_view>

#include "services/jira/request.hpp"

namespace sandlot::jira {

inline constexpr const char* agent_email = "agent@sandlot.test";
/// Everyone is in the first. Those in the second administer the site.
inline constexpr const char* users_group = "jira-software-users";
inline constexpr const char* admins_group = "jira-administrators";

/// The same in every world.
std::string account_id_of(std::string_view handle);
std::string group_id_of(std::string_view name);

/// These are null if there is no such user.
Value find_user(const World& world, const Value& account_id);
Value user_with_handle(const World& world, std::string_view handle);
/// By handle (with or without "@"), address or account id: as a script names people.
Value find_person(const World& world, std::string_view text);

Value email_of(const World& world, const Value& account_id);
bool is_site_admin(const Value& user);
void require_site_admin(const Viewer& viewer);
/// By `groupId` if that is given, and otherwise by name.
Value find_group(const World& world, const Value& group_id, const Value& name);

/// Null for null.
Value show_user(const Viewer& viewer, const Value& user);
Value show_account(const Viewer& viewer, const Value& account_id);
Value show_group(const Viewer& viewer, const Value& group);
Value avatar_urls(std::string_view kind, const Value& id);

/// Refuses a call that names a user in one of the ways that Jira Cloud has given up.
void refuse_usernames(const Value& args);

}  // namespace sandlot::jira
