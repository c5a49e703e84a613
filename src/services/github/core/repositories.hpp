#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "world/service.hpp"

/// Repositories, and who may do what in them.
namespace sandlot::github {

/// By `id_key`. Index: "name" (the full name in lower case). A record has GitHub's settings under their own names
/// (`default_branch`, `has_issues`, `allow_squash_merge`…), `owner` (a login), and for a fork `parent_id` and
/// `source_id`.
const Collection& repositories();
/// By `key_in(the repository's id, lower-case login)`.
const Collection& collaborators();
/// By `key_in(the repository's id, the team's id)`.
const Collection& team_repositories();

enum class Role : std::uint8_t { none, read, triage, write, maintain, admin };

/// "read", "write" and so on.
std::string_view role_name(Role role);
/// Also takes "pull" and "push".
std::optional<Role> parse_role(std::string_view name);

/// Null if there is none. A name ignores case, and may be one that the repository used to have.
Value repository_by_id(const World& world, std::int64_t id);
Value repository_named(const World& world, std::string_view full_name);

/// What someone was given: as owner, through the organisation or a team, or as a collaborator.
Role granted_role(const World& world, const Value& repository, std::string_view login);
/// That, or `read` in a public repository.
Role role_of(const World& world, const Value& repository, std::string_view login);
/// That, as far as the caller's credential reaches the repository.
Role role_of(const Context& context, const Value& repository);
/// The users who were granted at least this role, by login. The app's bot is none of them.
std::vector<std::string> logins_with(const World& world, const Value& repository, Role least);
/// "OWNER", "MEMBER", "COLLABORATOR" or "NONE".
std::string_view author_association(const World& world, const Value& repository, std::string_view login);

/// The repository of the arguments `owner` and `repo`. Refuses with 404 if the caller cannot see it or lacks `write`,
/// and with 403 if they lack another role.
Value find_repo(const Context& context, Role needed = Role::read);
/// The same for a call that changes something, which an archived repository refuses.
Value find_repo_to_change(const Context& context, Role needed);
void require_role(const Context& context, const Value& repository, Role needed);
void require_unarchived(const Value& repository);

/// Sets `pushed_at`.
void note_push(Transaction& tx, const Value& repository);

/// The fields that tell a check where a record is: `repo_id`, `repo` (the full name) and `is_public`.
std::vector<expr::Field> place_fields();
Value place_of(const Value& repository);

/// `rest` is empty or starts with "/".
std::string repo_url(const Value& repository, std::string_view rest = {});
std::string repo_html_url(const Value& repository, std::string_view rest = {});

/// Fits GitHub's "repository" and "minimal repository".
Value show_repository(const World& world, const Value& repository);
/// `{admin, maintain, push, triage, pull}`.
Value show_permissions(Role role);

}  // namespace sandlot::github
