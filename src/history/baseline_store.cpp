#include "history/baseline_store.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <string_view>

#include "grade/record_json.hpp"
#include "history/baseline.hpp"
#include "history/database.hpp"
#include "value/json.hpp"

namespace sandlot {
namespace {

/// One set of baselines.
struct Shelf {
  std::string repository;
  std::string suite;
  std::string branch;
};

std::vector<Value> select(sqlite::Connection& database, std::string_view condition,
                          std::initializer_list<sqlite::Argument> arguments) {
  const std::string sql = fmt::format(
      "SELECT id, repository, suite, branch, document FROM baselines WHERE {} "
      "ORDER BY repository, suite, branch, scenario",
      condition);
  std::vector<Value> entries;
  for (const sqlite::Row& row : database.query(sql, arguments)) {
    const Value place = Value::object({{"id", std::stoll(row[0])},
                                       {"repository", row[1].empty() ? Value() : Value(row[1])},
                                       {"suite", row[2]},
                                       {"branch", row[3]}});
    entries.push_back(place.with(stored_json(row[4], "baseline " + row[0])));
  }
  return entries;
}

std::vector<Value> entries_on(sqlite::Connection& database, const Shelf& shelf) {
  return select(database, "repository = ? AND suite = ? AND branch = ?", {shelf.repository, shelf.suite, shelf.branch});
}

/// A clone without a remote does not know the name that CI gives its repository.
Shelf find_shelf(sqlite::Connection& database, Shelf wanted) {
  const auto rows = database.query(
      "SELECT DISTINCT repository FROM baselines WHERE suite = ?1 AND branch = ?2 AND (?3 = '' OR repository IN (?3, "
      "''))",
      {wanted.suite, wanted.branch, wanted.repository});
  if (rows.size() == 1) wanted.repository = rows.front().front();
  return wanted;
}

/// The shelf that a run writes to. One that knows its repository takes over a set that does not. One that does not know
/// it may be of any other project, so it only copies a set that does.
Shelf claim_shelf(sqlite::Connection& database, const RunRecord& run, const std::string& branch) {
  Shelf shelf{run.source.repository, run.suite, branch};
  const Shelf found = find_shelf(database, shelf);
  if (found.repository == shelf.repository) return shelf;
  database.query(shelf.repository.empty()
                     ? "INSERT INTO baselines (repository, suite, branch, scenario, document) "
                       "SELECT ?, suite, branch, scenario, document FROM baselines "
                       "WHERE repository = ? AND suite = ? AND branch = ?"
                     : "UPDATE baselines SET repository = ? WHERE repository = ? AND suite = ? AND branch = ?",
                 {shelf.repository, found.repository, shelf.suite, shelf.branch});
  return shelf;
}

void put(sqlite::Connection& database, const Shelf& shelf, const Baseline& baseline) {
  const std::string document = to_json(baseline_value(baseline));
  database.query(
      "INSERT INTO baselines (repository, suite, branch, scenario, document) VALUES (?, ?, ?, ?, ?) "
      "ON CONFLICT DO UPDATE SET document = excluded.document",
      {shelf.repository, shelf.suite, shelf.branch, baseline.scenario, document});
}

Baseline baseline_of(const Value& entry) {
  try {
    return read_baseline(Node(entry, "baseline"));
  } catch (const InvalidInput& damage) {
    throw SystemFailure(fmt::format("baseline {} is damaged: {}", entry["id"].integer(), damage.what()));
  }
}

}  // namespace

std::vector<Value> BaselineStore::entries(const BaselineFilter& filter) const {
  if (!has_database(data_)) return {};
  sqlite::Connection database = open_database(data_);
  std::vector<Value> entries;
  if (filter.repository && !filter.suite.empty() && !filter.branch.empty()) {
    entries = entries_on(database, find_shelf(database, {*filter.repository, filter.suite, filter.branch}));
  } else {
    const std::string repository = filter.repository.value_or("");
    entries = select(database, "? IN ('', repository) AND ? IN ('', suite) AND ? IN ('', branch)",
                     {repository, filter.suite, filter.branch});
  }
  if (!filter.all) std::erase_if(entries, [](const Value& entry) { return entry["statistics"].is_null(); });
  if (!filter.spec_id.empty())
    std::erase_if(entries, [&](const Value& entry) { return !entry["spec_ids"].contains(filter.spec_id); });
  return entries;
}

std::optional<Value> BaselineStore::entry(std::int64_t id) const {
  if (!has_database(data_)) return {};
  sqlite::Connection database = open_database(data_);
  const auto entries = select(database, "id = ?", {id});
  return entries.empty() ? std::nullopt : std::optional(entries.front());
}

Value BaselineStore::promote(const RunRecord& run, std::string branch, const std::string& note) const {
  if (branch.empty()) branch = run.source.base_branch;
  if (branch.empty()) throw InvalidInput("this run's base branch is not known", "name the branch");
  sqlite::Connection database = open_database(data_);
  sqlite::Transaction transaction(database);
  const Shelf shelf = claim_shelf(database, run, branch);
  std::vector<std::string> passed_over;
  for (const ScenarioRecord& scenario : run.scenarios) {
    auto baseline = as_baseline(scenario, run);
    if (!baseline) {
      passed_over.push_back(scenario.name);
      continue;
    }
    baseline->pinned = true;
    baseline->note = note;
    put(database, shelf, *baseline);
  }
  if (passed_over.size() == run.scenarios.size()) {
    throw InvalidInput(fmt::format("run {} has no result that can be a baseline", *run.id),
                       "every trial of a scenario must have reached a verdict, and none may be unsafe");
  }
  auto pinned = entries_on(database, shelf);
  std::erase_if(pinned, [&](const Value& entry) { return entry["run"] != *run.id || !entry["pinned"].is_true(); });
  transaction.commit();
  return Value::object({{"branch", branch},
                        {"baselines", Value::list(std::move(pinned))},
                        {"passed_over", Value::list_of(passed_over)}});
}

std::vector<Value> BaselineStore::unpin(std::int64_t run) const {
  if (!has_database(data_)) return {};
  sqlite::Connection database = open_database(data_);
  sqlite::Transaction transaction(database);
  std::vector<Value> freed;
  for (const Value& entry : select(database, "TRUE", {})) {
    if (entry["run"] != run || !entry["pinned"].is_true()) continue;
    freed.push_back(entry.with("pinned", false));
    put(database, {entry["repository"].string(), entry["suite"].string(), entry["branch"].string()},
        baseline_of(freed.back()));
  }
  transaction.commit();
  return freed;
}

bool BaselineStore::remove(std::int64_t id) const {
  return !query_if_stored(data_, "DELETE FROM baselines WHERE id = ? RETURNING id", {id}).empty();
}

void advance_stored_baselines(sqlite::Connection& database, const RunRecord& run) {
  if (!can_move_baselines(run) || run.source.branch.empty()) return;
  const Shelf shelf = claim_shelf(database, run, run.source.branch);
  const auto entries = entries_on(database, shelf);
  std::vector<Baseline> held;
  held.reserve(entries.size());
  for (const Value& entry : entries) held.push_back(baseline_of(entry));
  const auto advanced = advance_baselines(std::move(held), run);
  for (const Value& entry : entries) {
    if (std::ranges::find(advanced, entry["scenario"].text(), &Baseline::scenario) == advanced.end())
      database.query("DELETE FROM baselines WHERE id = ?", {entry["id"].integer()});
  }
  for (const Baseline& baseline : advanced) put(database, shelf, baseline);
}

}  // namespace sandlot
