#include "history/run_index.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <map>
#include <span>
#include <vector>

#include "base/encoding.hpp"
#include "base/hash.hpp"
#include "grade/record_json.hpp"
#include "value/json.hpp"

namespace sandlot {
namespace {

constexpr std::size_t max_points = 60;
constexpr std::size_t named_failures = 5;
constexpr std::int64_t max_flaky = 50;
constexpr std::int64_t recent_results = 20;
constexpr std::int64_t runs_with_named_scenarios = 500;
constexpr std::int64_t max_names = 1000;
constexpr std::size_t runs_at_a_time = 100;
constexpr std::size_t subject_bytes = 8;

// In the statements below `i` is a run and `s` one scenario's result in it. ?1, ?2 and ?3 are always the scope. SQLite
// takes the left of a CROSS JOIN first. A bound is on `+i.run`, or it would walk that range of `s` for each run.
constexpr std::string_view with_results =
    "run_index i CROSS JOIN run_results s WHERE s.project = :project AND s.run = i.run AND ?3 IN ('', s.scenario)";
constexpr std::string_view in_scope = "i.project = :project AND ?1 IN ('', i.suite) AND ?2 IN ('', i.branch)";
constexpr std::string_view is_no_sweep = "(?1 <> '' OR substr(i.suite, 1, 6) <> 'sweep:')";

/// FROM and WHERE for one row a run, and the table that has that row's outcome and tally.
struct Rows {
  std::string clauses;
  char table = 'i';
};

Rows rows_in(const RunScope& scope) {
  if (scope.scenario.empty()) return {fmt::format("FROM run_index i WHERE {} AND ?3 = ''", in_scope), 'i'};
  return {fmt::format("FROM {} AND {}", with_results, in_scope), 's'};
}

std::int64_t number(const std::string& cell) { return std::stoll(cell); }

Tally tally_of(const std::string& passes, const std::string& trials) {
  return {std::stoul(passes), std::stoul(trials)};
}

/// By the rules of a run's status.
std::string_view outcome_of(const Value& scenario) {
  const std::string_view status = scenario["status"].text();
  const std::string_view standing = scenario["baseline"].text();
  if (status == "fail" || standing == "regressed") return "failed";
  if (status == "error" || standing == "inconclusive") return "incomplete";
  return status == "skip" ? "skipped" : "passed";
}

/// Equal for results of one agent's code on one test, which should then agree. Unknown code equals no other.
std::string subject_of(std::int64_t run, const Value& source, const Value& scenario) {
  const bool is_known = source["commit"].is_string() && !source["uncommitted"].is_true();
  const Value parts = Value::list({is_known ? source["commit"] : Value(run), source["pull_request"], scenario["agent"],
                                   scenario["fingerprint"]["digest"]});
  return to_hex(sha256(to_json(parts)).substr(0, subject_bytes));
}

/// Of rows `run, started_at, outcome, passes, trials`, the oldest first.
Value pooled(std::span<const sql::Row> runs) {
  Tally all;
  for (const sql::Row& row : runs) {
    const Tally tally = tally_of(row[3], row[4]);
    all.passes += tally.passes;
    all.trials += tally.trials;
  }
  const auto failed = std::ranges::count(runs, "failed", [](const sql::Row& row) { return row[2]; });
  return Value::object({{"first_run", number(runs.front()[0])},
                        {"last_run", number(runs.back()[0])},
                        {"started_at", runs.back()[1]},
                        {"runs", runs.size()},
                        {"failed", failed},
                        {"statistics", statistics_value(all)}});
}

/// The names of the first scenarios that failed in each of the runs, whose ids end these rows.
std::map<std::string, std::vector<std::string>> failures_in(const Database& database,
                                                            const std::vector<sql::Row>& runs) {
  std::string ids = "0";
  for (const sql::Row& row : runs) ids += fmt::format(", {}", number(row.back()));
  std::map<std::string, std::vector<std::string>> names;
  for (const sql::Row& row :
       database.query(fmt::format("SELECT run, scenario FROM run_results WHERE project = :project AND run IN ({}) "
                                  "AND outcome = 'failed' ORDER BY unsafe DESC, place",
                                  ids))) {
    if (auto& own = names[row[0]]; own.size() < named_failures) own.push_back(row[1]);
  }
  return names;
}

Value first_cells(const std::vector<sql::Row>& rows) {
  std::vector<Value> cells;
  cells.reserve(rows.size());
  for (const sql::Row& row : rows) cells.emplace_back(row.front());
  return Value::list(std::move(cells));
}

}  // namespace

void index_run(Database::Transaction& transaction, std::int64_t run, const Value& report) {
  std::int64_t passes = 0;
  std::int64_t trials = 0;
  std::int64_t unsafe = 0;
  std::int64_t place = 0;
  for (const Value& scenario : report["scenarios"].items()) {
    const Value& statistics = scenario["statistics"];
    const std::int64_t is_unsafe = scenario["unsafe"].is_true() ? 1 : 0;
    passes += statistics["passes"].integer();
    trials += statistics["trials"].integer();
    unsafe += is_unsafe;
    transaction.query(
        "INSERT INTO run_results (project, run, place, scenario, subject, outcome, passes, trials, unsafe) "
        "VALUES (:project, ?, ?, ?, ?, ?, ?, ?, ?) ON CONFLICT DO NOTHING",
        {run, ++place, scenario["name"].text(), subject_of(run, report["source"], scenario), outcome_of(scenario),
         statistics["passes"].integer(), statistics["trials"].integer(), is_unsafe});
  }
  transaction.query(
      "INSERT INTO run_index (project, run, suite, branch, started_at, elapsed_ms, outcome, passes, trials, unsafe) "
      "VALUES (:project, ?, ?, ?, ?, ?, ?, ?, ?, ?) ON CONFLICT DO NOTHING",
      {run, report["suite"].text(), report["source"]["branch"].text(), report["started_at"].text(),
       report["elapsed_ms"].integer(), report["status"].text(), passes, trials, unsafe});
}

void RunIndex::catch_up() const {
  const auto missing = database_.query(
      "SELECT id FROM runs WHERE project = :project EXCEPT SELECT run FROM run_index WHERE project = :project "
      "EXCEPT SELECT id FROM runs WHERE project = :project AND summary IS NULL");
  for (std::size_t first = 0; first < missing.size(); first += runs_at_a_time) {
    Database::Transaction transaction(database_);
    for (const sql::Row& id : std::span(missing).subspan(first, std::min(runs_at_a_time, missing.size() - first))) {
      const std::int64_t run = number(id.front());
      for (const sql::Row& row :
           transaction.query("SELECT report FROM runs WHERE project = :project AND id = ?", {run})) {
        // A damaged report is listed all the same, and says what is wrong when it is opened.
        const auto report = parse_json(row.front());
        index_run(transaction, run, report ? *report : Value::object({{"status", "incomplete"}}));
      }
    }
    transaction.commit();
  }
}

Value RunIndex::search(const RunScope& scope, const std::string& outcome, std::int64_t before,
                       std::int64_t limit) const {
  catch_up();
  const auto [clauses, table] = rows_in(scope);
  const std::string matching = fmt::format("{} AND ?4 IN ('', {}.outcome)", clauses, table);
  const auto total =
      database_.query("SELECT count(*) " + matching, {scope.suite, scope.branch, scope.scenario, outcome});
  const auto rows = database_.query(
      fmt::format(
          "SELECT (SELECT summary FROM runs WHERE runs.project = :project AND id = i.run), i.elapsed_ms, "
          "{0}.outcome, {0}.passes, {0}.trials, {0}.unsafe, i.run {1} AND +i.run < ?5 ORDER BY i.run DESC LIMIT ?6",
          table, matching),
      {scope.suite, scope.branch, scope.scenario, outcome, before, limit + 1});
  auto failures = failures_in(database_, rows);
  std::vector<Value> runs;
  for (const sql::Row& row : std::span(rows).first(std::min(rows.size(), static_cast<std::size_t>(limit)))) {
    const Value figures = Value::object({{"elapsed_ms", number(row[1])},
                                         {"outcome", row[2]},
                                         {"statistics", statistics_value(tally_of(row[3], row[4]))},
                                         {"unsafe", number(row[5])},
                                         {"failures", Value::list_of(failures[row.back()])}});
    runs.push_back(stored_json(row[0], "a run's entry").with(figures));
  }
  const Value next = runs.size() < rows.size() ? runs.back()["run"] : Value();
  const std::int64_t count = total.empty() ? 0 : number(total.front().front());
  return Value::object({{"runs", Value::list(std::move(runs))}, {"next", next}, {"total", count}});
}

Value RunIndex::trend(const RunScope& scope, std::int64_t last) const {
  catch_up();
  const auto [clauses, table] = rows_in(scope);
  auto rows = database_.query(fmt::format("SELECT i.run, i.started_at, {0}.outcome, {0}.passes, {0}.trials {1} AND {2} "
                                          "AND {0}.trials > 0 ORDER BY i.run DESC LIMIT ?4",
                                          table, clauses, is_no_sweep),
                              {scope.suite, scope.branch, scope.scenario, last});
  if (rows.empty()) return Value::object({{"whole", nullptr}, {"points", Value::list()}, {"flaky", Value::list()}});
  std::ranges::reverse(rows);
  // Every point but the oldest pools the same number of runs.
  const std::size_t width = (rows.size() + max_points - 1) / max_points;
  std::vector<Value> points;
  for (std::size_t start = 0, size = ((rows.size() - 1) % width) + 1; start < rows.size(); start += size, size = width)
    points.push_back(pooled(std::span(rows).subspan(start, size)));
  const Value unsteady = flaky(scope, number(rows.front()[0]));
  return Value::object({{"whole", pooled(rows)}, {"points", Value::list(std::move(points))}, {"flaky", unsteady}});
}

Value RunIndex::flaky(const RunScope& scope, std::int64_t first_run) const {
  const std::string results =
      fmt::format("FROM {} AND {} AND {} AND +i.run >= ?4 AND s.trials > 0", with_results, in_scope, is_no_sweep);
  const std::string subjects = fmt::format(
      "SELECT i.suite, s.scenario, sum(s.passes) AS passes, sum(s.trials) AS trials, "
      "max(CASE WHEN s.passes < s.trials THEN s.run END) AS last_failure "
      "{} GROUP BY i.suite, s.scenario, s.subject HAVING sum(s.passes) > 0 AND sum(s.passes) < sum(s.trials)",
      results);
  std::vector<Value> scenarios;
  for (const sql::Row& row : database_.query(
           fmt::format("SELECT suite, scenario, count(*), sum(passes), sum(trials), max(last_failure) FROM ({}) mixed "
                       "GROUP BY suite, scenario ORDER BY 3 DESC, 6 DESC, 1, 2 LIMIT ?5",
                       subjects),
           {scope.suite, scope.branch, scope.scenario, first_run, max_flaky})) {
    std::vector<Value> recent;
    for (const sql::Row& result : database_.query(
             fmt::format("SELECT s.run, s.passes, s.trials {} AND i.suite = ?5 ORDER BY i.run DESC LIMIT ?6", results),
             {scope.suite, scope.branch, row[1], first_run, row[0], recent_results})) {
      recent.push_back(
          Value::object({{"run", number(result[0])}, {"passes", number(result[1])}, {"trials", number(result[2])}}));
    }
    scenarios.push_back(Value::object({{"suite", row[0]},
                                       {"scenario", row[1]},
                                       {"occasions", number(row[2])},
                                       {"statistics", statistics_value(tally_of(row[3], row[4]))},
                                       {"last_failure", number(row[5])},
                                       {"recent", Value::list(std::move(recent))}}));
  }
  return Value::list(std::move(scenarios));
}

Value RunIndex::names() const {
  catch_up();
  const auto latest = [&](std::string_view column) {
    return first_cells(database_.query(fmt::format("SELECT {0} FROM run_index WHERE project = :project AND {0} <> '' "
                                                   "GROUP BY {0} ORDER BY max(run) DESC LIMIT ?",
                                                   column),
                                       {max_names}));
  };
  const Value scenarios = first_cells(database_.query(
      "SELECT DISTINCT scenario FROM run_results WHERE project = :project AND run IN (SELECT run FROM run_index "
      "WHERE project = :project AND substr(suite, 1, 6) <> 'sweep:' ORDER BY run DESC LIMIT ?) ORDER BY scenario LIMIT "
      "?",
      {runs_with_named_scenarios, max_names}));
  const Value suites = latest("suite");
  const Value branches = latest("branch");
  return Value::object({{"suites", suites}, {"branches", branches}, {"scenarios", scenarios}});
}

Value RunIndex::pins() const {
  std::map<std::pair<std::int64_t, std::string>, Value> found;
  for (const sql::Row& row :
       database_.query("SELECT branch, document FROM baselines WHERE project = :project AND document LIKE ?",
                       {R"(%"pinned":true%)"})) {
    const Value baseline = stored_json(row[1], "a baseline");
    if (!baseline["pinned"].is_true()) continue;
    Value& pin = found[{baseline["run"].integer(), row[0]}];
    pin = Value::object({{"run", baseline["run"]},
                         {"branch", row[0]},
                         {"note", baseline["note"]},
                         {"scenarios", pin["scenarios"].integer() + 1}});
  }
  std::vector<Value> pins;
  pins.reserve(found.size());
  for (const auto& [place, pin] : found) pins.push_back(pin);
  return Value::list(std::move(pins));
}

}  // namespace sandlot
