#include "server/routes_overview.hpp"

#include <fmt/core.h>

#include <set>
#include <string>
#include <vector>

#include "base/text.hpp"
#include "history/run_index.hpp"
#include "history/run_store.hpp"
#include "server/json_trail.hpp"
#include "server/problem.hpp"
#include "services/openapi/description.hpp"
#include "services/openapi/openapi.hpp"
#include "value/json.hpp"

namespace sandlot::server {
namespace {

constexpr std::int64_t usual_runs = 50;
constexpr std::int64_t max_listed_runs = 1000;
constexpr std::int64_t max_trend_runs = 10'000;

RunIndex index_of(const ControlRequest& request) { return RunIndex(request.estate.database(request.caller.project)); }

RunScope scope_of(const ControlRequest& request) {
  const Node& query = request.query;
  return {query["suite"].text_or(""), query["branch"].text_or(""), query["scenario"].text_or("")};
}

std::string search_runs(ControlRequest& request) {
  const std::vector<std::string> outcomes{"passed", "failed", "incomplete", "interrupted", "skipped"};
  const Node& query = request.query;
  const std::string outcome = query["outcome"] ? outcomes[query["outcome"].choice("outcome", outcomes)] : "";
  const std::int64_t before = query_number(query["before"], max_run_id + 1, max_run_id + 1);
  const std::int64_t limit = query_number(query["limit"], usual_runs, max_listed_runs);
  return to_json(index_of(request).search(scope_of(request), outcome, before, limit));
}

std::string get_trend(ControlRequest& request) {
  return to_json(
      index_of(request).trend(scope_of(request), query_number(request.query["last"], usual_runs, max_trend_runs)));
}

std::string list_names(ControlRequest& request) { return to_json(index_of(request).names()); }

std::string list_pins(ControlRequest& request) { return to_json(Value::object({{"pins", index_of(request).pins()}})); }

/// A registered description is kept as one line of JSON, in which a column would help nobody.
Value placed_warnings(const std::vector<Diagnostic>& warnings, std::string_view document) {
  const auto column_of = [](const Diagnostic& warning) { return static_cast<std::size_t>(warning.location.column); };
  std::set<std::size_t> columns;
  for (const Diagnostic& warning : warnings) columns.insert(column_of(warning));
  auto trails = json_trails(document, columns);
  std::vector<Value> views;
  views.reserve(warnings.size());
  for (const Diagnostic& warning : warnings) {
    const Value keys = Value::list_of(trails[column_of(warning)]);
    views.push_back(Value::object({{"message", warning.message}, {"hint", warning.hint}, {"keys", keys}}));
  }
  return Value::list(std::move(views));
}

std::string inspect_spec(ControlRequest& request) {
  const std::string& id = request.parameter("spec_id");
  const auto document = request.estate.specs(request.caller.project).document(id);
  if (!document) throw Problem(404, fmt::format("no description is registered as \"{}\"", abbreviate(id, 60)));
  const SharedDescription description =
      request.estate.descriptions(request.caller.project).registered(Node(Value(id), "spec_id"));
  const Value inspection = openapi::inspect_section("api", description, {});
  return to_json(inspection.with("warnings", placed_warnings(description->warnings, *document)));
}

}  // namespace

std::int64_t query_number(const Node& parameter, std::int64_t fallback, std::int64_t max) {
  if (!parameter) return fallback;
  const auto number = parse_decimal(parameter.text());
  if (!number || *number < 1 || *number > max) parameter.fail(fmt::format("expected a whole number from 1 to {}", max));
  return *number;
}

std::vector<Route> overview_routes() {
  const Key suite{"suite", "string", "Only of this suite"};
  const Key branch{"branch", "string", "Only on this branch"};
  const Key scenario{"scenario", "string", "Only runs with this scenario. Outcomes and statistics are then its own."};
  const auto count = [](std::int64_t max) { return fmt::format("{} by default, and at most {}", usual_runs, max); };
  return {
      {.method = "GET",
       .path = "/history/runs",
       .name = "searchRuns",
       .summary = "Find finished runs, the newest first",
       .query = {suite,
                 branch,
                 scenario,
                 {"outcome", "string", "passed, failed, incomplete or interrupted; for a scenario, skipped too"},
                 {"before", "integer", "Only those with a lower id"},
                 {"limit", "integer", count(max_listed_runs)}},
       .reply = {{"runs", "array",
                  "Each is as createRun gives it, with outcome, statistics, unsafe, failures, elapsed_ms"},
                 {"next", "integer null", "The `before` of the next page; null at the end"},
                 {"total", "integer", "On all pages"}},
       .handle = search_runs},
      {.method = "GET",
       .path = "/history/trend",
       .name = "getTrend",
       .summary = "Get the pass rate over the newest runs, and the scenarios that were flaky in them",
       .query = {suite, branch, scenario, {"last", "integer", "How many runs: " + count(max_trend_runs)}},
       .reply = {{"whole", "object null", "{first_run, last_run, started_at, runs, failed, statistics}"},
                 {"points", "array", "The same for each run or stretch of runs, the oldest first"},
                 {"flaky", "array", "Each is {suite, scenario, occasions, statistics, last_failure, recent}"}},
       .handle = get_trend},
      {.method = "GET",
       .path = "/history/names",
       .name = "listHistoryNames",
       .summary = "List the names by which recent runs can be found",
       .reply = {{"suites", "array", "The last used first"},
                 {"branches", "array", "The last used first"},
                 {"scenarios", "array", "In alphabetical order"}},
       .handle = list_names},
      {.method = "GET",
       .path = "/history/pins",
       .name = "listPins",
       .summary = "List the runs that are pinned as baselines",
       .reply = {{"pins", "array", "Each is {run, branch, note, scenarios}"}},
       .handle = list_pins},
      {.method = "GET",
       .path = "/specs/{spec_id}/inspection",
       .name = "inspectSpec",
       .summary = "Get what is inferred from a registered description, as `sandlot spec inspect --json` prints it",
       .reply = {{"resources", "array", "With their ids, fields and operations"},
                 {"other_operations", "array", "Each with the reason why it belongs to no resource"},
                 {"warnings", "array", "Each is {message, hint, keys}, the last those that lead to the flaw"}},
       .handle = inspect_spec},
  };
}

}  // namespace sandlot::server
