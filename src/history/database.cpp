#include "history/database.hpp"

#include <fmt/core.h>

#include <array>
#include <string>
#include <system_error>
#include <utility>

#include "base/diagnostic.hpp"
#include "value/json.hpp"

namespace sandlot {
namespace {

/// A change of schema is a new script at the end. One that has been released never changes.
constexpr std::array schema_history{
    R"(CREATE TABLE specs (
         id TEXT PRIMARY KEY,
         registered_at TEXT NOT NULL,
         summary TEXT NOT NULL,
         document TEXT NOT NULL
       ))",
    // A run is finished once it has a summary. Its report comes last, so that listing runs does not read it.
    R"(CREATE TABLE runs (
         id INTEGER PRIMARY KEY AUTOINCREMENT,
         suite TEXT,
         branch TEXT,
         summary TEXT,
         report TEXT
       );
       CREATE TABLE journals (
         run INTEGER NOT NULL REFERENCES runs ON DELETE CASCADE,
         scenario TEXT NOT NULL,
         trial INTEGER NOT NULL,
         document TEXT NOT NULL,
         UNIQUE (run, scenario, trial)
       );
       CREATE TABLE baselines (
         id INTEGER PRIMARY KEY AUTOINCREMENT,
         repository TEXT NOT NULL,
         suite TEXT NOT NULL,
         branch TEXT NOT NULL,
         scenario TEXT NOT NULL,
         document TEXT NOT NULL,
         UNIQUE (suite, branch, repository, scenario)
       ))",
    R"(ALTER TABLE runs ADD COLUMN reserved_at INTEGER;
       CREATE INDEX unfinished_runs ON runs (reserved_at) WHERE summary IS NULL)",
};

std::size_t schema_version(sqlite::Connection& database, std::size_t newest) {
  const std::string text = database.query("PRAGMA user_version").front().front();
  const auto version = static_cast<std::size_t>(std::stoll(text));
  if (version <= newest) return version;
  throw SystemFailure(
      fmt::format("{} was written by a newer Sandlot: its schema is version {}, and this release knows up to {}; "
                  "upgrade Sandlot, or use another data folder",
                  database.file(), text, newest));
}

}  // namespace

std::filesystem::path database_file(const std::filesystem::path& data) { return data / "sandlot.db"; }

sqlite::Connection open_database(const std::filesystem::path& data) {
  sqlite::Connection database(database_file(data));
  migrate(database, schema_history);
  return database;
}

sqlite::Connection create_database(const std::filesystem::path& data) {
  std::error_code reported_by_opening;
  std::filesystem::create_directories(data, reported_by_opening);
  return open_database(data);
}

bool has_database(const std::filesystem::path& data) {
  std::error_code reported_by_opening;
  return std::filesystem::exists(database_file(data), reported_by_opening) || reported_by_opening;
}

std::vector<sqlite::Row> query_if_stored(const std::filesystem::path& data, std::string_view sql,
                                         std::initializer_list<sqlite::Argument> arguments) {
  if (!has_database(data)) return {};
  return open_database(data).query(sql, arguments);
}

Value stored_json(std::string_view text, std::string_view what) {
  auto value = parse_json(text);
  if (!value) throw SystemFailure(fmt::format("{} is damaged: {}", what, value.error().message));
  return *std::move(value);
}

void migrate(sqlite::Connection& database, std::span<const char* const> migrations) {
  if (schema_version(database, migrations.size()) == migrations.size()) return;
  sqlite::Transaction transaction(database);
  // Another process may have migrated while this one waited for the lock.
  for (const char* script : migrations.subspan(schema_version(database, migrations.size()))) database.execute(script);
  database.execute(fmt::format("PRAGMA user_version = {}", migrations.size()).c_str());
  transaction.commit();
}

}  // namespace sandlot
