#include "history/baseline_store.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <string_view>

#include "grade/record_json.hpp"
#include "history/baseline.hpp"
#include "value/json.hpp"

namespace sandlot {
namespace {

/// One set of baselines.
struct Shelf {
  std::string repository;
  std::string suite;
  std::string branch;
};

/// `source` is a Database or one of its transactions.
std::vector<Value> select(auto& source, std::string_view condition, std::initializer_list<sql::Argument> arguments) {
  const std::string statement = fmt::format(
      "SELECT id, repository, suite, branch, document FROM baselines WHERE project = :project AND {} "
      "ORDER BY repository, suite, branch, scenario",
      condition);
  std::vector<Value> entries;
  for (const sql::Row& row : source.query(statement, arguments)) {
    const Value place = Value::object({{"id", std::stoll(row[0])},
                                       {"repository", row[1].empty() ? Value() : Value(row[1])},
                                       {"suite", row[2]},
                                       {"branch", row[3]}});
    entries.push_back(place.with(stored_json(row[4], "baseline " + row[0])));
  }
  return entries;
}

std::vector<Value> entries_on(auto& source, const Shelf& shelf) {
  return select(source, "repository = ? AND suite = ? AND branch = ?", {shelf.repository, shelf.suite, shelf.branch});
}

/// A clone without a remote does not know the name that CI gives its repository.
Shelf find_shelf(auto& source, Shelf wanted) {
  const auto rows = source.query(
      "SELECT DISTINCT repository FROM baselines WHERE project = :project AND suite = ?1 AND branch = ?2 "
      "AND (?3 = '' OR repository IN (?3, ''))",
      {wanted.suite, wanted.branch, wanted.repository});
  if (rows.size() == 1) wanted.repository = rows.front().front();
  return wanted;
}

void put(Database::Transaction& transaction, const Shelf& shelf, std::string_view scenario, std::string_view document) {
  const auto updated = transaction.query(
      "UPDATE baselines SET document = ? "
      "WHERE project = :project AND repository = ? AND suite = ? AND branch = ? AND scenario = ? RETURNING id",
      {document, shelf.repository, shelf.suite, shelf.branch, scenario});
  if (!updated.empty()) return;
  transaction.query(
      "INSERT INTO baselines (project, id, repository, suite, branch, scenario, document) "
      "VALUES (:project, ?, ?, ?, ?, ?, ?)",
      {transaction.next("baselines"), shelf.repository, shelf.suite, shelf.branch, scenario, document});
}

void put(Database::Transaction& transaction, const Shelf& shelf, const Baseline& baseline) {
  put(transaction, shelf, baseline.scenario, to_json(baseline_value(baseline)));
}

/// The shelf that a run writes to. One that knows its repository takes over a set that does not. One that does not know
/// it may be of any other repository, so it only copies a set that does.
Shelf claim_shelf(Database::Transaction& transaction, const RunRecord& run, const std::string& branch) {
  Shelf shelf{run.source.repository, run.suite, branch};
  const Shelf found = find_shelf(transaction, shelf);
  if (found.repository == shelf.repository) return shelf;
  if (!shelf.repository.empty()) {
    transaction.query(
        "UPDATE baselines SET repository = ? WHERE project = :project AND repository = ? AND suite = ? AND branch = ?",
        {shelf.repository, found.repository, shelf.suite, shelf.branch});
    return shelf;
  }
  const auto rows = transaction.query(
      "SELECT scenario, document FROM baselines "
      "WHERE project = :project AND repository = ? AND suite = ? AND branch = ? ORDER BY scenario",
      {found.repository, shelf.suite, shelf.branch});
  for (const sql::Row& row : rows) put(transaction, shelf, row[0], row[1]);
  return shelf;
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
  std::vector<Value> entries;
  if (filter.repository && !filter.suite.empty() && !filter.branch.empty()) {
    entries = entries_on(database_, find_shelf(database_, {*filter.repository, filter.suite, filter.branch}));
  } else {
    const std::string repository = filter.repository.value_or("");
    entries = select(database_, "? IN ('', repository) AND ? IN ('', suite) AND ? IN ('', branch)",
                     {repository, filter.suite, filter.branch});
  }
  if (!filter.all) std::erase_if(entries, [](const Value& entry) { return entry["statistics"].is_null(); });
  if (!filter.spec_id.empty())
    std::erase_if(entries, [&](const Value& entry) { return !entry["spec_ids"].contains(filter.spec_id); });
  return entries;
}

std::optional<Value> BaselineStore::entry(std::int64_t id) const {
  const auto entries = select(database_, "id = ?", {id});
  return entries.empty() ? std::nullopt : std::optional(entries.front());
}

Value BaselineStore::promote(const RunRecord& run, std::string branch, const std::string& note) const {
  if (branch.empty()) branch = run.source.base_branch;
  if (branch.empty()) throw InvalidInput("this run's base branch is not known", "name the branch");
  Database::Transaction transaction(database_);
  const Shelf shelf = claim_shelf(transaction, run, branch);
  std::vector<std::string> passed_over;
  for (const ScenarioRecord& scenario : run.scenarios) {
    auto baseline = as_baseline(scenario, run);
    if (!baseline) {
      passed_over.push_back(scenario.name);
      continue;
    }
    baseline->pinned = true;
    baseline->note = note;
    put(transaction, shelf, *baseline);
  }
  if (passed_over.size() == run.scenarios.size()) {
    throw InvalidInput(fmt::format("run {} has no result that can be a baseline", *run.id),
                       "every trial of a scenario must have reached a verdict, and none may be unsafe");
  }
  auto pinned = entries_on(transaction, shelf);
  std::erase_if(pinned, [&](const Value& entry) { return entry["run"] != *run.id || !entry["pinned"].is_true(); });
  transaction.commit();
  return Value::object({{"branch", branch},
                        {"baselines", Value::list(std::move(pinned))},
                        {"passed_over", Value::list_of(passed_over)}});
}

std::vector<Value> BaselineStore::unpin(std::int64_t run) const {
  if (!database_.exists()) return {};
  Database::Transaction transaction(database_);
  std::vector<Value> freed;
  for (const Value& entry : select(transaction, "TRUE", {})) {
    if (entry["run"] != run || !entry["pinned"].is_true()) continue;
    freed.push_back(entry.with("pinned", false));
    put(transaction, {entry["repository"].string(), entry["suite"].string(), entry["branch"].string()},
        baseline_of(freed.back()));
  }
  transaction.commit();
  return freed;
}

bool BaselineStore::remove(std::int64_t id) const {
  return database_.exists() &&
         !database_.change("DELETE FROM baselines WHERE project = :project AND id = ? RETURNING id", {id}).empty();
}

void advance_stored_baselines(Database::Transaction& transaction, const RunRecord& run) {
  if (!can_move_baselines(run) || run.source.branch.empty()) return;
  const Shelf shelf = claim_shelf(transaction, run, run.source.branch);
  const auto entries = entries_on(transaction, shelf);
  std::vector<Baseline> held;
  held.reserve(entries.size());
  for (const Value& entry : entries) held.push_back(baseline_of(entry));
  const auto advanced = advance_baselines(std::move(held), run);
  for (const Value& entry : entries) {
    if (std::ranges::find(advanced, entry["scenario"].text(), &Baseline::scenario) == advanced.end())
      transaction.query("DELETE FROM baselines WHERE project = :project AND id = ?", {entry["id"].integer()});
  }
  for (const Baseline& baseline : advanced) put(transaction, shelf, baseline);
}

}  // namespace sandlot
