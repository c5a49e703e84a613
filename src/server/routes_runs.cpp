#include "server/routes_runs.hpp"

#include <fmt/core.h>

#include <string>
#include <utility>
#include <vector>

#include "base/text.hpp"
#include "grade/record_json.hpp"
#include "history/baseline_store.hpp"
#include "history/run_store.hpp"
#include "server/problem.hpp"
#include "server/routes_overview.hpp"
#include "value/json.hpp"

namespace sandlot::server {
namespace {

constexpr std::int64_t max_listed_runs = 1000;

RunStore runs(const ControlRequest& request) { return RunStore(request.estate.database(request.caller.project)); }
BaselineStore baselines(const ControlRequest& request) {
  return BaselineStore(request.estate.database(request.caller.project));
}

std::string store(const ControlRequest& request, RunRecord run, std::int64_t id) {
  run.id = id;
  if (!runs(request).finish(run)) refuse_write(request);
  return to_json(run_entry(run));
}

std::string create_run(ControlRequest& request) {
  RunRecord run = read_record(request.body);
  return store(request, std::move(run), runs(request).reserve());
}

std::string reserve_run(ControlRequest& request) {
  const Node after = request.body["after"];
  const std::int64_t id = runs(request).reserve(after ? after.integer(0, max_run_id / 2) : 0);
  return to_json(Value::object({{"run", id}}));
}

std::string finish_run(ControlRequest& request) { return store(request, read_record(request.body), path_id(request)); }

std::string add_journals(ControlRequest& request) {
  std::vector<TrialJournal> journals;
  for (const Node& item : request.body["journals"].items()) {
    item.allow_keys({"scenario", "trial", "document"});
    TrialJournal& journal = journals.emplace_back();
    journal.scenario = item.require("scenario").text();
    journal.trial = item.require("trial").integer(1, max_run_id);
    journal.document = object_text(item.require("document"));
  }
  if (!runs(request).add_journals(path_id(request), journals)) refuse_write(request);
  return {};
}

std::string list_runs(ControlRequest& request) {
  RunFilter filter;
  filter.suite = request.query["suite"].text_or("");
  filter.branch = request.query["branch"].text_or("");
  filter.before = query_number(request.query["before"], filter.before, filter.before);
  filter.limit = query_number(request.query["limit"], filter.limit, max_listed_runs);
  ++filter.limit;
  auto entries = runs(request).entries(filter);
  Value next;
  if (std::cmp_equal(entries.size(), filter.limit)) {
    entries.pop_back();
    next = entries.back()["run"];
  }
  return to_json(Value::object({{"runs", Value::list(std::move(entries))}, {"next", next}}));
}

std::string get_run(ControlRequest& request) {
  auto report = runs(request).report(path_id(request));
  if (!report) refuse_id("run", request.name);
  return *std::move(report);
}

std::string get_journal(ControlRequest& request) { return journal_asked_for(request); }

std::string delete_run(ControlRequest& request) {
  if (!runs(request).remove(path_id(request))) refuse_id("run", request.name);
  return {};
}

std::string baseline_list(std::vector<Value> entries) {
  return to_json(Value::object({{"baselines", Value::list(std::move(entries))}}));
}

std::string list_baselines(ControlRequest& request) {
  BaselineFilter filter;
  if (const Node repository = request.query["repository"]) filter.repository = repository.text();
  filter.suite = request.query["suite"].text_or("");
  filter.branch = request.query["branch"].text_or("");
  filter.spec_id = request.query["spec_id"].text_or("");
  filter.all = request.query["all"].text_or("") == "true";
  return baseline_list(baselines(request).entries(filter));
}

std::string promote_run(ControlRequest& request) {
  const std::int64_t id = request.body["run"].integer(1, max_run_id);
  const auto run = runs(request).record(id);
  if (!run) refuse_id("run", std::to_string(id));
  return to_json(
      baselines(request).promote(*run, request.body["branch"].text_or(""), request.body["note"].text_or("")));
}

std::string unpin_run(ControlRequest& request) { return baseline_list(baselines(request).unpin(path_id(request))); }

std::string get_baseline(ControlRequest& request) {
  const auto entry = baselines(request).entry(path_id(request));
  if (!entry) refuse_id("baseline", request.name);
  return to_json(*entry);
}

std::string delete_baseline(ControlRequest& request) {
  if (!baselines(request).remove(path_id(request))) refuse_id("baseline", request.name);
  return {};
}

}  // namespace

std::int64_t path_id(const ControlRequest& request) { return parse_decimal(request.name).value_or(0); }

void refuse_id(std::string_view noun, std::string_view id) {
  throw Problem(404, fmt::format("there is no {} {}", noun, abbreviate(id, 40)));
}

void refuse_write(const ControlRequest& request) {
  if (!runs(request).report(path_id(request))) refuse_id("reserved run", request.name);
  throw Problem(409, fmt::format("run {} is finished, and cannot change", request.name));
}

void refuse_trial(const ControlRequest& request) {
  const auto [scenario, trial] = trial_asked_for(request);
  refuse_id(fmt::format("trial {} of \"{}\" in run", trial, abbreviate(scenario, 80)), request.name);
}

std::string object_text(const Node& string) {
  std::string text = string.text();
  const auto parsed = parse_json(text, journal_nesting);
  if (!parsed || !parsed->is_object()) string.fail("expected the text of a JSON object");
  return text;
}

std::pair<std::string, std::int64_t> trial_asked_for(const ControlRequest& request) {
  return {request.query.require("scenario").text(), query_number(request.query["trial"], 1, max_run_id)};
}

std::string journal_asked_for(const ControlRequest& request) {
  const auto [scenario, trial] = trial_asked_for(request);
  auto journal = runs(request).journal(path_id(request), scenario, trial);
  if (!journal) refuse_trial(request);
  return *std::move(journal);
}

std::vector<Route> run_routes() {
  const std::string report = "A JSON report, as `sandlot run --json` writes it";
  const Key id{"run", "integer", "The run's id"};
  const Key status{"status", "string", "passed, failed, incomplete or interrupted"};
  const std::vector<Key> entry{id,
                               status,
                               {"suite", "string", "Its name"},
                               {"repository", "string null", "Such as acme/shop"},
                               {"branch", "string null", "Of a pull request, its own"},
                               {"commit", "string null", "What was tested"},
                               {"pull_request", "integer null", "Its number"},
                               {"started_at", "string", "In RFC 3339"},
                               {"scenarios", "integer", "How many it has"},
                               {"failed", "integer", "How many of them failed"},
                               {"regressed", "integer", "How many of them regressed"}};
  return {
      {.method = "POST",
       .path = "/runs",
       .name = "createRun",
       .summary = "Store a report under a new id, and apply it to its branch's baselines",
       .document = report,
       .status = 201,
       .reply = entry,
       .handle = create_run},
      {.method = "GET",
       .path = "/runs",
       .name = "listRuns",
       .summary = "List the finished runs, the newest first",
       .query = {{"suite", "string", "Only of this suite"},
                 {"branch", "string", "Only on this branch"},
                 {"before", "integer", "Only those with a lower id"},
                 {"limit", "integer",
                  fmt::format("{} by default, and at most {}", RunFilter().limit, max_listed_runs)}},
       .reply = {{"runs", "array", "Each is as createRun gives it"},
                 {"next", "integer null", "The `before` of the next page; null at the end"}},
       .handle = list_runs},
      {.method = "POST",
       .path = "/run-ids",
       .name = "reserveRun",
       .summary = "Take an id for a run that is about to start",
       .body = {{"after", "integer", "The id will be above this"}},
       .status = 201,
       .reply = {id},
       .handle = reserve_run},
      {.method = "PUT",
       .path = "/runs/{run}",
       .name = "finishRun",
       .summary = "As createRun, under a reserved id",
       .document = report,
       .reply = entry,
       .handle = finish_run},
      {.method = "GET",
       .path = "/runs/{run}",
       .name = "getRun",
       .summary = "Get a run's JSON report",
       .reply = {id, status, {"scenarios", "array", "With their trials and checks"}},
       .handle = get_run},
      {.method = "DELETE",
       .path = "/runs/{run}",
       .name = "deleteRun",
       .summary = "Delete a run and its journals. Baselines that came of it stay.",
       .status = 204,
       .handle = delete_run},
      {.method = "POST",
       .path = "/runs/{run}/journals",
       .name = "addJournals",
       .summary = "Add trials' journals to a reserved run",
       .body = {{"journals", "array", "Each is {scenario, trial, document}, the last the text of what getJournal gives",
                 true}},
       .status = 204,
       .handle = add_journals},
      {.method = "GET",
       .path = "/runs/{run}/journals",
       .name = "getJournal",
       .summary = "Get all that happened in one trial",
       .query = {{"scenario", "string", "Its name", true}, {"trial", "integer", "1 by default"}},
       .reply = {{"answer", "string", "The agent's standard output"}, {"journal", "array", "Entries in order"}},
       .handle = get_journal},
  };
}

std::vector<Route> baseline_routes() {
  const Key list{"baselines", "array", "Each is as getBaseline gives it"};
  return {
      {.method = "GET",
       .path = "/baselines",
       .name = "listBaselines",
       .summary = "List the baselines",
       .query = {{"suite", "string", "Only of this suite"},
                 {"branch", "string", "Only on this branch"},
                 {"repository", "string", "With `suite` and `branch`: the set that this repository's runs are held to"},
                 {"spec_id", "string", "Only of scenarios whose world names this description"},
                 {"all", "string", "`true` adds the tests that have no fit result yet"}},
       .reply = {list},
       .handle = list_baselines},
      {.method = "POST",
       .path = "/baselines",
       .name = "promoteRun",
       .summary = "Pin a run's results as a branch's baselines",
       .body = {{"run", "integer", "The run's id", true},
                {"branch", "string", "The run's base branch by default"},
                {"note", "string", "Why"}},
       .status = 201,
       .reply = {{"branch", "string", "Where they are pinned"},
                 list,
                 {"passed_over", "array", "Scenarios that were skipped, unsafe or without a verdict"}},
       .handle = promote_run},
      {.method = "POST",
       .path = "/runs/{run}/unpin",
       .name = "unpinRun",
       .summary = "Let later results move the baselines that were pinned from a run",
       .reply = {list},
       .handle = unpin_run},
      {.method = "GET",
       .path = "/baselines/{baseline}",
       .name = "getBaseline",
       .summary = "Get one scenario's baseline",
       .reply = {{"id", "integer", "The baseline's"},
                 {"suite", "string", "Its name"},
                 {"branch", "string", "Its name"},
                 {"scenario", "string", "Its name"},
                 {"run", "integer null", "That it came of"},
                 {"statistics", "object", "{passes, trials, pass_rate, wilson, pass_k}"},
                 {"pinned", "boolean", "Whether it was promoted"},
                 {"note", "string null", "Why"}},
       .handle = get_baseline},
      {.method = "DELETE",
       .path = "/baselines/{baseline}",
       .name = "deleteBaseline",
       .summary = "Forget a baseline. The scenario's next result on that branch takes its place.",
       .status = 204,
       .handle = delete_baseline},
  };
}

}  // namespace sandlot::server
