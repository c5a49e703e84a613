#include "history/keys.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "base/encoding.hpp"
#include "base/hash.hpp"
#include "base/text.hpp"

namespace sandlot {
namespace {

constexpr std::string_view key_prefix = "sandlot_key_";
constexpr std::size_t key_bytes = 24;
constexpr std::size_t id_bytes = 6;
constexpr std::size_t max_project_length = 40;
constexpr std::size_t max_name_length = 100;
constexpr std::string_view entry_columns = "id, project, name, role, created_at, revoked_at";

/// A key is random and long, so a slow hash would add nothing.
std::string hash_of(std::string_view key) { return to_hex(sha256(key)); }

std::string to_the_second(Time time) { return format_time(std::chrono::floor<std::chrono::seconds>(time)); }

Value entry_of(const sql::Row& row) {
  return Value::object({{"id", row[0]},
                        {"project", row[1]},
                        {"name", row[2]},
                        {"role", row[3]},
                        {"created_at", row[4]},
                        {"revoked_at", row[5].empty() ? Value() : Value(row[5])}});
}

/// Of `entry_columns`. A role that only a later release knows may do nothing here.
std::optional<KeyHolder> holder_in(const std::vector<sql::Row>& rows) {
  if (rows.empty()) return {};
  const sql::Row& row = rows.front();
  const auto role = std::ranges::find(role_names(), row[3]);
  if (role == role_names().end() || !row[5].empty()) return {};
  return KeyHolder{row[1], static_cast<Role>(role - role_names().begin()), row[0], row[2]};
}

}  // namespace

std::string parse_project_name(const Node& node) {
  std::string name = node.text();
  if (name.empty() || name.size() > max_project_length || !is_ascii_lower(name.front()) ||
      name.find_first_not_of("abcdefghijklmnopqrstuvwxyz0123456789-") != std::string::npos) {
    node.fail(
        fmt::format("\"{}\" cannot be a project's name", abbreviate(printable(name), max_project_length + 1)),
        fmt::format(R"(use up to {} lower-case letters, digits and "-", starting with a letter)", max_project_length));
  }
  return name;
}

std::string parse_key_name(const Node& node) {
  std::string name = node.text();
  if (trim(name).empty() || name.size() > max_name_length || printable(name) != name) {
    node.fail(fmt::format("a key's name must be one line of 1 to {} bytes", max_name_length),
              "say who or what will use it, such as github-actions");
  }
  return name;
}

Role parse_role(const Node& node) { return static_cast<Role>(node.choice("role", role_names())); }

Value KeyStore::create(std::string_view name, Role role, Time now) const {
  const std::string key = std::string(key_prefix) + to_hex(random_bytes(key_bytes));
  Database::Transaction transaction(database_);
  const auto rows = transaction.query(fmt::format("INSERT INTO keys (project, id, place, hash, name, role, created_at) "
                                                  "VALUES (:project, ?, ?, ?, ?, ?, ?) RETURNING {}",
                                                  entry_columns),
                                      {"key_" + to_hex(random_bytes(id_bytes)), transaction.next("keys"), hash_of(key),
                                       name, role_name(role), to_the_second(now)});
  transaction.commit();
  return entry_of(rows.front()).with("key", key);
}

std::vector<Value> KeyStore::entries() const {
  std::vector<Value> entries;
  std::ranges::transform(
      database_.query(fmt::format("SELECT {} FROM keys WHERE project = :project ORDER BY place", entry_columns)),
      std::back_inserter(entries), entry_of);
  return entries;
}

bool KeyStore::revoke(std::string_view id, Time now) const {
  constexpr std::string_view statement =
      "UPDATE keys SET revoked_at = coalesce(revoked_at, ?) WHERE project = :project AND id = ? RETURNING id";
  return database_.exists() && !database_.change(statement, {to_the_second(now), id}).empty();
}

std::optional<KeyHolder> KeyStore::holder_of(std::string_view key) const {
  if (!key.starts_with(key_prefix)) return {};
  return holder_in(database_.across_projects().query(fmt::format("SELECT {} FROM keys WHERE hash = ?", entry_columns),
                                                     {hash_of(key)}));
}

std::vector<std::string> KeyStore::projects() const {
  std::vector<std::string> names{std::string(default_project)};
  for (const sql::Row& row : database_.across_projects().query("SELECT DISTINCT project FROM keys ORDER BY project")) {
    if (row[0] != default_project) names.push_back(row[0]);
  }
  return names;
}

void SessionStore::open(std::string_view hash, const KeyHolder& holder, Time now, Duration lifetime) const {
  Database::Transaction transaction(database_.in_project(holder.project));
  transaction.query("DELETE FROM sessions WHERE project = :project AND ends_at <= ?", {unix_seconds(now)});
  transaction.query("INSERT INTO sessions (project, hash, key_id, ends_at) VALUES (:project, ?, ?, ?)",
                    {hash, holder.key_id, unix_seconds(now + lifetime)});
  transaction.commit();
}

std::optional<KeyHolder> SessionStore::holder_of(std::string_view hash, Time now) const {
  const auto sessions = database_.across_projects().query(
      "SELECT project, key_id FROM sessions WHERE hash = ? AND ends_at > ?", {hash, unix_seconds(now)});
  if (sessions.empty()) return {};
  const std::string& project = sessions.front()[0];
  const std::string& key_id = sessions.front()[1];
  if (key_id.empty()) return KeyHolder{project, Role::admin};
  return holder_in(database_.in_project(project).query(
      fmt::format("SELECT {} FROM keys WHERE project = :project AND id = ?", entry_columns), {key_id}));
}

void SessionStore::close(std::string_view hash) const {
  database_.across_projects().change("DELETE FROM sessions WHERE hash = ?", {hash});
}

}  // namespace sandlot
