#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "services/google/core/accounts.hpp"
#include "services/google/drive/model.hpp"

/// Who may do what: by a person's role on a file, and by the scopes that they gave the app.
namespace sandlot::google::drive {

enum class Role : std::uint8_t { none, reader, commenter, writer, owner };

std::string_view name_of(Role role);
/// `none` for any other word.
Role role_named(std::string_view name);

struct Session {
  Transaction& tx;
  Account me;
  Time now;
  const Actor* actor = nullptr;  ///< Null while a world is seeded

  const World& world() const { return tx.world(); }
};

Session session_of(const Context& context);

/// What one person, group, domain or everyone has on a file.
struct Grant {
  Value permission;  ///< The nearest to the file
  Role direct = Role::none;
  Role inherited = Role::none;

  Role role() const { return direct > inherited ? direct : inherited; }
};

/// Its own and those of the folders above it, whose owners are writers.
std::vector<Grant> grants_on(const World& world, const Value& file);
bool applies_to(const Value& permission, std::string_view email);
Role role_in(const std::vector<Grant>& grants, std::string_view email);
Role role_on(const Session& session, const Value& file);

/// The same for one grantee on every file.
std::string permission_id(std::string_view email);
/// The start of a permission's record. `name` is an address, a domain, or empty for "anyone".
Value grantee(const World& world, std::string_view type, std::string_view name, bool is_discoverable = false);

enum class Use : std::uint8_t { see, read, describe, change };

/// Whether the token's scopes allow that with this file. `see` and `describe` are reading and changing its metadata.
bool in_scope(const Session& session, const Value& file, Use use);

struct Opened {
  Value file;
  Role role = Role::none;
};

/// Nothing if there is no such file for the caller. "root" is their own root folder.
std::optional<Opened> find_file(const Session& session, std::string_view id);
/// Refuses as Drive does.
Opened open_file(const Session& session, std::string_view id, Use use, Role least = Role::reader);
/// The one that the call's `fileId` names.
Opened open_file(const Context& context, Use use, Role least = Role::reader);
void require(const Session& session, const Opened& opened, Use use, Role least);

bool can_share(const Opened& opened);
bool can_download(const Opened& opened);

Refusal file_not_found(std::string_view id);
Refusal insufficient_permissions();
Refusal not_writable();
/// For a call that may name a shared drive. There are none.
void refuse_shared_drive(const Context& context);
/// An argument in RFC 3339; nothing if it is absent.
std::optional<Time> time_argument(const Value& args, std::string_view name);

}  // namespace sandlot::google::drive
