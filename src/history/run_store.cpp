#include "history/run_store.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "grade/record_json.hpp"
#include "history/baseline_store.hpp"
#include "history/part_store.hpp"
#include "history/rows.hpp"
#include "history/run_index.hpp"
#include "value/json.hpp"

namespace sandlot {
namespace {

/// Whether the statement deleted it.
bool delete_run(const Database& database, std::string_view statement, std::int64_t run) {
  if (!database.exists()) return false;
  Database::Transaction transaction(database);
  if (transaction.query(statement, {run}).empty()) return false;
  drop_unused_parts(transaction);
  transaction.commit();
  return true;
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
  const auto now = std::chrono::floor<std::chrono::seconds>(wall_clock()).time_since_epoch();
  Database::Transaction transaction(database_);
  transaction.query("DELETE FROM runs WHERE project = :project AND summary IS NULL AND reserved_at < ?",
                    {(now - std::chrono::weeks(1)).count()});
  const auto newest = transaction.query("SELECT coalesce(max(id), 0) FROM runs WHERE project = :project");
  const std::int64_t id = transaction.next("runs", std::max<std::int64_t>(after, std::stoll(newest.front().front())));
  transaction.query("INSERT INTO runs (project, id, reserved_at) VALUES (:project, ?, ?)", {id, now.count()});
  transaction.commit();
  return id;
}

bool RunStore::add_journals(std::int64_t run, std::span<const TrialJournal> journals) const {
  Database::Transaction transaction(database_);
  if (!is_open(transaction, run)) return false;
  for (const auto& [scenario, trial, document] : journals) {
    transaction.query("DELETE FROM journals WHERE project = :project AND run = ? AND scenario = ? AND trial = ?",
                      {run, scenario, trial});
    transaction.query("INSERT INTO journals (project, run, scenario, trial, document) VALUES (:project, ?, ?, ?, ?)",
                      {run, scenario, trial, document});
  }
  transaction.commit();
  return true;
}

bool RunStore::finish(const RunRecord& run) const {
  const std::string summary = to_json(run_entry(run));
  const Value record = record_value(run);
  const std::string report = to_json(record);
  Database::Transaction transaction(database_);
  if (!is_open(transaction, *run.id)) return false;
  transaction.query(
      "UPDATE runs SET suite = ?, branch = ?, summary = ?, report = ? WHERE project = :project AND id = ?",
      {run.suite, run.source.branch, summary, report, *run.id});
  index_run(transaction, *run.id, record);
  advance_stored_baselines(transaction, run);
  transaction.commit();
  return true;
}

std::vector<Value> RunStore::entries(const RunFilter& filter) const {
  std::vector<Value> entries;
  for (const sql::Row& row :
       database_.query("SELECT summary FROM runs WHERE project = :project AND summary IS NOT NULL "
                       "AND ? IN ('', suite) AND ? IN ('', branch) AND id < ? ORDER BY id DESC LIMIT ?",
                       {filter.suite, filter.branch, filter.before, filter.limit})) {
    entries.push_back(stored_json(row.front(), "a run's entry"));
  }
  return entries;
}

std::optional<std::string> RunStore::report(std::int64_t run) const {
  return first_cell(
      database_.query("SELECT report FROM runs WHERE project = :project AND id = ? AND summary IS NOT NULL", {run}));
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
  return first_cell(database_.query(
      "SELECT document FROM journals WHERE project = :project AND run = ? AND scenario = ? AND trial = ?",
      {run, scenario, trial}));
}

void RunStore::abandon(std::int64_t run) const {
  delete_run(database_, "DELETE FROM runs WHERE project = :project AND id = ? AND summary IS NULL RETURNING id", run);
}

bool RunStore::remove(std::int64_t run) const {
  return delete_run(database_, "DELETE FROM runs WHERE project = :project AND id = ? RETURNING id", run);
}

}  // namespace sandlot
