#include <fmt/core.h>

#include <array>
#include <utility>

#include "base/diagnostic.hpp"
#include "base/text.hpp"
#include "history/sql.hpp"

namespace sandlot::sql {
namespace {

constexpr Migration in_both(std::string_view script) { return {script, script}; }

/// A change of schema is a new migration at the end. One that has been released never changes. Every table has a
/// `project`. Columns are TEXT, which sorts by its bytes in both dialects, or BIGINT.
constexpr auto migrations = std::to_array<Migration>({
    {.sqlite = R"(
       CREATE TABLE specs (
         id TEXT PRIMARY KEY,
         registered_at TEXT NOT NULL,
         summary TEXT NOT NULL,
         document TEXT NOT NULL
       ))"},
    {.sqlite = R"(
       CREATE TABLE runs (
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
       ))"},
    {.sqlite = R"(
       ALTER TABLE runs ADD COLUMN reserved_at INTEGER;
       CREATE INDEX unfinished_runs ON runs (reserved_at) WHERE summary IS NULL)"},
    // Projects. A run is finished once it has a summary. Its report comes last, so that listing runs does not read it.
    {.sqlite = R"(
       CREATE TABLE counters (
         project TEXT NOT NULL,
         name TEXT NOT NULL,
         value BIGINT NOT NULL,
         PRIMARY KEY (project, name)
       );
       INSERT INTO counters SELECT 'default', name, seq FROM sqlite_sequence WHERE name IN ('runs', 'baselines');
       INSERT INTO counters SELECT 'default', 'specs', rowid FROM specs ORDER BY rowid DESC LIMIT 1;

       DROP INDEX unfinished_runs;
       ALTER TABLE specs RENAME TO old_specs;
       ALTER TABLE runs RENAME TO old_runs;
       ALTER TABLE journals RENAME TO old_journals;
       ALTER TABLE baselines RENAME TO old_baselines;

       CREATE TABLE specs (
         project TEXT NOT NULL,
         id TEXT NOT NULL,
         place BIGINT NOT NULL,
         registered_at TEXT NOT NULL,
         summary TEXT NOT NULL,
         document TEXT NOT NULL,
         PRIMARY KEY (project, id)
       );
       CREATE TABLE runs (
         project TEXT NOT NULL DEFAULT 'default',
         id BIGINT NOT NULL,
         reserved_at BIGINT NOT NULL,
         suite TEXT,
         branch TEXT,
         summary TEXT,
         report TEXT,
         PRIMARY KEY (project, id)
       );
       CREATE INDEX unfinished_runs ON runs (project, reserved_at) WHERE summary IS NULL;
       CREATE TABLE journals (
         project TEXT NOT NULL,
         run BIGINT NOT NULL,
         scenario TEXT NOT NULL,
         trial BIGINT NOT NULL,
         document TEXT NOT NULL,
         PRIMARY KEY (project, run, scenario, trial),
         FOREIGN KEY (project, run) REFERENCES runs ON DELETE CASCADE
       );
       CREATE TABLE baselines (
         project TEXT NOT NULL,
         id BIGINT NOT NULL,
         repository TEXT NOT NULL,
         suite TEXT NOT NULL,
         branch TEXT NOT NULL,
         scenario TEXT NOT NULL,
         document TEXT NOT NULL,
         PRIMARY KEY (project, id),
         UNIQUE (project, suite, branch, repository, scenario)
       );

       INSERT INTO specs SELECT 'default', id, rowid, registered_at, summary, document FROM old_specs;
       INSERT INTO runs
         SELECT 'default', id, coalesce(reserved_at, unixepoch()), suite, branch, summary, report FROM old_runs;
       INSERT INTO journals
         SELECT 'default', run, scenario, trial, document FROM old_journals WHERE run IN (SELECT id FROM old_runs);
       INSERT INTO baselines SELECT 'default', id, repository, suite, branch, scenario, document FROM old_baselines;
       DROP TABLE old_specs;
       DROP TABLE old_journals;
       DROP TABLE old_runs;
       DROP TABLE old_baselines)",
     // An entry of a B-tree holds under 3 kB, so names that users choose are indexed by their hashes.
     .postgresql = R"(
       CREATE TABLE counters (
         project TEXT NOT NULL,
         name TEXT NOT NULL,
         value BIGINT NOT NULL,
         PRIMARY KEY (project, name)
       );
       CREATE TABLE specs (
         project TEXT NOT NULL,
         id TEXT NOT NULL,
         place BIGINT NOT NULL,
         registered_at TEXT NOT NULL,
         summary TEXT NOT NULL,
         document TEXT NOT NULL,
         PRIMARY KEY (project, id)
       );
       CREATE TABLE runs (
         project TEXT NOT NULL,
         id BIGINT NOT NULL,
         reserved_at BIGINT NOT NULL,
         suite TEXT,
         branch TEXT,
         summary TEXT,
         report TEXT,
         PRIMARY KEY (project, id)
       );
       CREATE INDEX unfinished_runs ON runs (project, reserved_at) WHERE summary IS NULL;
       CREATE TABLE journals (
         project TEXT NOT NULL,
         run BIGINT NOT NULL,
         scenario TEXT NOT NULL,
         trial BIGINT NOT NULL,
         document TEXT NOT NULL,
         FOREIGN KEY (project, run) REFERENCES runs ON DELETE CASCADE
       );
       CREATE UNIQUE INDEX journals_by_trial ON journals (project, run, trial, hashtextextended(scenario, 0));
       CREATE TABLE baselines (
         project TEXT NOT NULL,
         id BIGINT NOT NULL,
         repository TEXT NOT NULL,
         suite TEXT NOT NULL,
         branch TEXT NOT NULL,
         scenario TEXT NOT NULL,
         document TEXT NOT NULL,
         PRIMARY KEY (project, id)
       );
       CREATE UNIQUE INDEX baselines_by_test ON baselines (
         project, hashtextextended(suite, 0), hashtextextended(branch, 0), hashtextextended(repository, 0),
         hashtextextended(scenario, 0));
       CREATE INDEX baselines_by_branch ON baselines USING hash (branch))"},
    in_both(R"(
       CREATE TABLE keys (
         project TEXT NOT NULL,
         id TEXT NOT NULL,
         place BIGINT NOT NULL,
         hash TEXT NOT NULL UNIQUE,
         name TEXT NOT NULL,
         role TEXT NOT NULL,
         created_at TEXT NOT NULL,
         revoked_at TEXT,
         PRIMARY KEY (project, id)
       );
       CREATE TABLE sessions (
         project TEXT NOT NULL,
         hash TEXT NOT NULL,
         key_id TEXT NOT NULL,
         ends_at BIGINT NOT NULL,
         PRIMARY KEY (hash)
       ))"),
    // What is asked of many runs at once. It derives from their reports: see run_index.cpp.
    in_both(R"(
       CREATE TABLE run_index (
         project TEXT NOT NULL,
         run BIGINT NOT NULL,
         suite TEXT NOT NULL,
         branch TEXT NOT NULL,
         started_at TEXT NOT NULL,
         elapsed_ms BIGINT NOT NULL,
         outcome TEXT NOT NULL,
         passes BIGINT NOT NULL,
         trials BIGINT NOT NULL,
         unsafe BIGINT NOT NULL,
         PRIMARY KEY (project, run),
         FOREIGN KEY (project, run) REFERENCES runs ON DELETE CASCADE
       );
       CREATE TABLE run_results (
         project TEXT NOT NULL,
         run BIGINT NOT NULL,
         place BIGINT NOT NULL,
         scenario TEXT NOT NULL,
         subject TEXT NOT NULL,
         outcome TEXT NOT NULL,
         passes BIGINT NOT NULL,
         trials BIGINT NOT NULL,
         unsafe BIGINT NOT NULL,
         PRIMARY KEY (project, run, place),
         FOREIGN KEY (project, run) REFERENCES runs ON DELETE CASCADE
       ))"),
    in_both(R"(
       CREATE TABLE parts (
         project TEXT NOT NULL,
         hash TEXT NOT NULL,
         document TEXT NOT NULL,
         PRIMARY KEY (project, hash)
       );
       CREATE TABLE run_parts (
         project TEXT NOT NULL,
         run BIGINT NOT NULL,
         hash TEXT NOT NULL,
         PRIMARY KEY (project, run, hash),
         FOREIGN KEY (project, run) REFERENCES runs ON DELETE CASCADE
       );
       CREATE INDEX runs_by_part ON run_parts (project, hash))"),
});

}  // namespace

Schema current_schema() { return migrations; }

std::size_t known_version(std::string_view text, Schema schema, std::string_view database) {
  const auto version = parse_decimal(text);
  if (!version || *version < 0) throw SystemFailure(fmt::format("{} is damaged: its schema has no version", database));
  if (std::cmp_less_equal(*version, schema.size())) return static_cast<std::size_t>(*version);
  throw SystemFailure(
      fmt::format("{} was written by a newer Sandlot: its schema is version {}, and this release knows up to {}; "
                  "upgrade Sandlot, or use another database",
                  database, text, schema.size()));
}

}  // namespace sandlot::sql
