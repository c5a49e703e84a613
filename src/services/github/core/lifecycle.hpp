#pragma once

#include <string>
#include <string_view>

#include "services/github/core/repositories.hpp"

/// Writes that calls and a world's file share. None asks whether its caller may.
namespace sandlot::github {

/// Those of a new repository's fields that a call sets as they are.
const Value& default_settings();

/// Letters, digits, "-", "_" and ".", and at most 100 of them.
bool is_repository_name(std::string_view name);
/// Of the `bookkeeping` record that holds the id of a repository that has moved.
std::string former_name_key(std::string_view full_name);

/// `fields` are laid over the defaults.
Value add_repository(Transaction& tx, std::string_view owner, std::string_view name, const Value& fields, Time at);
/// Brings the fields that follow from others up to date.
Value save_repository(Transaction& tx, const Value& repository);
void set_collaborator(Transaction& tx, const Value& repository, std::string_view login, Role role,
                      Authorship authorship = Authorship::direct);

Value save_account(Transaction& tx, const Value& account);
Value set_membership(Transaction& tx, const Value& organization, std::string_view login, std::string_view role,
                     std::string_view state);

std::string slug_of(std::string_view name);
Value add_team(Transaction& tx, const Value& organization, const Value& fields);
Value save_team(Transaction& tx, const Value& team);
Value set_team_member(Transaction& tx, const Value& team, std::string_view login, std::string_view role);
void set_team_role(Transaction& tx, const Value& repository, const Value& team, Role role);

}  // namespace sandlot::github
