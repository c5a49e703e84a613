#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "base/time.hpp"
#include "history/database.hpp"
#include "history/role.hpp"
#include "value/document.hpp"

namespace sandlot {

/// Whom a key or a session stands for.
struct KeyHolder {
  std::string project;
  Role role = Role::read_only;
  std::string key_id;  ///< Empty for a session of a key that is not stored
  std::string key_name;
};

/// These read what a user gave, and throw InvalidInput.
std::string parse_project_name(const Node& node);
std::string parse_key_name(const Node& node);
Role parse_role(const Node& node);

/// A project's keys. Only a key's hash is stored, and nothing is cached, so a revocation holds everywhere at once.
///
/// An entry is `{id, project, name, role, created_at, revoked_at}`.
class KeyStore {
 public:
  explicit KeyStore(Database database) : database_(std::move(database)) {}

  /// The entry, with the key itself as `key`.
  Value create(std::string_view name, Role role, Time now) const;
  /// In the order of their making, with those that were revoked.
  std::vector<Value> entries() const;
  /// False if the project never had it. Its sessions end with it.
  bool revoke(std::string_view id, Time now) const;

  /// These two look in every project. A revoked key has no holder.
  std::optional<KeyHolder> holder_of(std::string_view key) const;
  /// The default one, and each that has ever had a key.
  std::vector<std::string> projects() const;

 private:
  Database database_;
};

/// Who is signed in, in any project. A session is known by a hash of its secret.
class SessionStore {
 public:
  explicit SessionStore(Database database) : database_(std::move(database)) {}

  /// Also forgets the project's sessions that are over. One without a key's id is an admin's.
  void open(std::string_view hash, const KeyHolder& holder, Time now, Duration lifetime) const;
  std::optional<KeyHolder> holder_of(std::string_view hash, Time now) const;
  void close(std::string_view hash) const;

 private:
  Database database_;
};

}  // namespace sandlot
