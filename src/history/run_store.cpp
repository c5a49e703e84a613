#include "history/run_store.hpp"

#include <fmt/core.h>

#include "grade/record_json.hpp"
#include "history/baseline_store.hpp"
#include "history/database.hpp"
#include "value/json.hpp"

namespace sandlot {
namespace {

bool is_open(sqlite::Connection& database, std::int64_t run) {
  return !database.query("SELECT 1 FROM runs WHERE id = ? AND summary IS NULL", {run}).empty();
}

std::optional<std::string> first_cell(std::vector<sqlite::Row> rows) {
  if (rows.empty()) return {};
  return std::move(rows.front().front());
}

}  // namespace

Value run_entry(const RunRecord& run) {
  const auto or_null = [](const std::string& text) { return text.empty() ? Value() : Value(text); };
  return Value::object({{"run", run.id.value_or(0)},
                        {"status", to_string(run.status())},
                        {"suite", run.suite},
                        {"repository", or_null(run.source.repository)},
                        {"branch", or_null(run.source.branch)},
                        {"commit", or_null(run.source.commit)},
                        {"pull_request", run.source.pull_request ? Value(*run.source.pull_request) : Value()},
                        {"started_at", format_time(run.started_at)},
                        {"scenarios", run.scenarios.size()},
                        {"failed", run.count(Status::fail)},
                        {"regressed", run.count(Standing::regressed)}});
}

std::int64_t RunStore::reserve(std::int64_t after) const {
  sqlite::Connection database = create_database(data_);
  sqlite::Transaction transaction(database);
  database.execute("DELETE FROM runs WHERE summary IS NULL AND reserved_at < unixepoch('now', '-7 days')");
  const auto rows = database.query(
      "INSERT INTO runs (id, reserved_at) SELECT max(?, coalesce(max(seq), 0)) + 1, unixepoch() "
      "FROM sqlite_sequence WHERE name = 'runs' RETURNING id",
      {after});
  transaction.commit();
  return std::stoll(rows.front().front());
}

bool RunStore::add_journals(std::int64_t run, std::span<const TrialJournal> journals) const {
  sqlite::Connection database = create_database(data_);
  sqlite::Transaction transaction(database);
  if (!is_open(database, run)) return false;
  for (const auto& [scenario, trial, document] : journals) {
    database.query("INSERT OR REPLACE INTO journals (run, scenario, trial, document) VALUES (?, ?, ?, ?)",
                   {run, scenario, trial, document});
  }
  transaction.commit();
  return true;
}

bool RunStore::finish(const RunRecord& run) const {
  const std::string summary = to_json(run_entry(run));
  const std::string report = to_json(record_value(run));
  sqlite::Connection database = create_database(data_);
  sqlite::Transaction transaction(database);
  if (!is_open(database, *run.id)) return false;
  database.query("UPDATE runs SET suite = ?, branch = ?, summary = ?, report = ? WHERE id = ?",
                 {run.suite, run.source.branch, summary, report, *run.id});
  advance_stored_baselines(database, run);
  transaction.commit();
  return true;
}

std::vector<Value> RunStore::entries(const RunFilter& filter) const {
  std::vector<Value> entries;
  for (const sqlite::Row& row :
       query_if_stored(data_,
                       "SELECT summary FROM runs WHERE summary IS NOT NULL AND ? IN ('', suite) AND ? IN ('', branch) "
                       "AND id < ? ORDER BY id DESC LIMIT ?",
                       {filter.suite, filter.branch, filter.before, filter.limit})) {
    entries.push_back(stored_json(row.front(), "a run's entry"));
  }
  return entries;
}

std::optional<std::string> RunStore::report(std::int64_t run) const {
  return first_cell(query_if_stored(data_, "SELECT report FROM runs WHERE id = ? AND summary IS NOT NULL", {run}));
}

std::optional<RunRecord> RunStore::record(std::int64_t run) const {
  const auto text = report(run);
  if (!text) return {};
  const std::string name = fmt::format("run {}", run);
  try {
    return read_record(Node(stored_json(*text, name), "report"));
  } catch (const InvalidInput& damage) {
    throw SystemFailure(fmt::format("{} is damaged: {}", name, damage.what()));
  }
}

std::optional<std::string> RunStore::journal(std::int64_t run, std::string_view scenario, std::int64_t trial) const {
  return first_cell(query_if_stored(data_, "SELECT document FROM journals WHERE run = ? AND scenario = ? AND trial = ?",
                                    {run, scenario, trial}));
}

void RunStore::abandon(std::int64_t run) const {
  query_if_stored(data_, "DELETE FROM runs WHERE id = ? AND summary IS NULL", {run});
}

bool RunStore::remove(std::int64_t run) const {
  return !query_if_stored(data_, "DELETE FROM runs WHERE id = ? RETURNING id", {run}).empty();
}

}  // namespace sandlot
