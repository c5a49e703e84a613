#pragma once

#include <string_view>
#include <vector>

#include "services/zendesk/session.hpp"

/// Users, their identities, and the organizations and groups that they belong to.
namespace sandlot::zendesk {

/// The `custom_role_id` of light agents, which is the account's only custom role.
inline constexpr std::int64_t light_agent_role_id = 4'300'000'000'001;

/// Creates a user if `before` is null. It does not ask whether the session's user may.
Value write_user(const Session& session, const Value& before, const Value& input, const Value& handle = {});
/// The user with this address, who is made an end user if there is none.
Value user_for_email(const Session& session, const Value& email, const Value& name);
/// Also one who has been deleted. Null if there never was one.
Value find_any_user(const World& world, const Value& id);
Value show_user(const World& world, const Value& user);
/// What an end user may know of themselves.
Value show_own_profile(const Value& user);

Value add_identity(const Session& session, const Value& user_id, const Value& input, Authorship authorship);
/// Refuses an identity whose value is malformed or another's.
void check_identity(const Session& session, const Value& identity);
/// Brings a user's `email` and `verified` into line with their identities.
Value sync_with_identities(const Session& session, const Value& user_id);
Value show_identity(const World& world, const Value& identity);

Value write_organization(const Session& session, const Value& before, const Value& input);
Value show_organization(const World& world, const Value& organization);

Value write_group(const Session& session, const Value& before, const Value& input);
Value default_group(const World& world);
Value show_group(const World& world, const Value& group);

/// What users can be members of.
struct Club {
  std::string_view noun;           ///< "group"
  std::string_view id_field;       ///< Of a membership
  std::string_view default_field;  ///< Of a user
  const Collection& (*clubs)();
  const Collection& (*memberships)();
};
inline constexpr Club group_club{"group", "group_id", "default_group_id", groups, group_memberships};
inline constexpr Club organization_club{"organization", "organization_id", "organization_id", organizations,
                                        organization_memberships};

/// Null if the user is no member.
Value find_membership(const World& world, const Club& club, const Value& user_id, const Value& club_id);
/// Does nothing for a member. A user's first membership is their default one.
Value join_club(const Session& session, const Club& club, const Value& user_id, const Value& club_id,
                Authorship authorship);
void leave_club(const Session& session, const Club& club, const Value& membership, Authorship authorship);
std::vector<Value> members_of(const World& world, const Club& club, const Value& club_id);
std::vector<Value> clubs_of(const World& world, const Club& club, const Value& user_id);

/// The records that a bulk call names in `ids` or `external_ids`, as ids. Unknown external ids are left out.
std::vector<Value> ids_named(const World& world, const Collection& collection, const Value& args);
/// The items of an `update_many`, each with its `id`: those under `plural`, or the one under `singular` for each id.
std::vector<Value> updates_named(const World& world, const Collection& collection, const Value& args,
                                 std::string_view singular, std::string_view plural);

}  // namespace sandlot::zendesk
