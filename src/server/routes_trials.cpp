#include <fmt/core.h>

#include <algorithm>

#include "base/text.hpp"
#include "grade/record_json.hpp"
#include "history/part_store.hpp"
#include "history/run_store.hpp"
#include "history/trial_document.hpp"
#include "process/errand.hpp"
#include "server/problem.hpp"
#include "server/routes_overview.hpp"
#include "server/routes_runs.hpp"
#include "server/trial_errand.hpp"
#include "value/json.hpp"

namespace sandlot::server {
namespace {

/// The page asks for the rest once it is drawn.
constexpr DocumentBudget at_once{.calls = 100, .bytes = 500'000, .entries_for_leaks = 1000};
constexpr std::chrono::seconds errand_time{30};
constexpr std::size_t errand_bytes = std::size_t{4} << 30U;
constexpr std::string_view errand_failure =
    "Its world cannot be rebuilt: what was stored of it is damaged or too large.";

Database database_of(const ControlRequest& request) { return request.estate.database(request.caller.project); }

Value parse_stored(std::string_view text) { return parse_json(text, journal_nesting + 2).value_or(Value()); }

/// `head` is a JSON object. What is stored is JSON already, and may be long, so it is passed on unread.
Result<std::string> send_errand(const ControlRequest& request, const Value& head, const std::string& journal) {
  const PartStore parts(database_of(request));
  const std::int64_t run = path_id(request);
  std::vector<std::string> members;
  for (const std::string& hash : parts.hashes(run)) {
    if (journal.rfind(hash) == std::string::npos) continue;
    if (const auto part = parts.find(run, hash)) members.push_back(fmt::format("{}:{}", to_json(hash), *part));
  }
  std::string input = to_json(head);
  input.pop_back();
  input.append(R"(,"parts":{)").append(join(members, ",")).append(R"(},"journal":)").append(journal).append("}");
  return process::run_errand(trial_errand_argument, input);
}

std::string get_trial(ControlRequest& request) {
  const RunStore runs(database_of(request));
  auto run = runs.record(path_id(request));
  if (!run) refuse_id("run", request.name);
  const auto [name, number] = trial_asked_for(request);
  const auto scenario = std::ranges::find(run->scenarios, name, &ScenarioRecord::name);
  if (scenario == run->scenarios.end()) refuse_trial(request);
  std::erase_if(scenario->trials, [wanted = number](const TrialRecord& trial) { return trial.number != wanted; });
  if (scenario->trials.empty()) refuse_trial(request);

  const auto journal = runs.journal(path_id(request), name, number);
  if (journal) {
    const Value head = Value::object({{"report", record_value({.scenarios = {*scenario}})}});
    if (auto document = send_errand(request, head, *journal)) return *std::move(document);
  }
  TrialUnpacker nothing([](const std::string&) { return Value(); });
  const Value plain = journal ? parse_stored(*journal).without("world") : Value();
  const Value document = trial_document(*scenario, scenario->trials.front(), plain, nothing, {});
  return to_json(journal ? document.with("missing", errand_failure) : document);
}

std::string get_reply(ControlRequest& request) {
  const std::int64_t call = query_number(request.query["call"], 1, max_run_id);
  auto reply = send_errand(request, Value::object({{"call", call}}), journal_asked_for(request));
  return reply ? *std::move(reply) : to_json(Value::object({{"missing", errand_failure}}));
}

std::string get_leaks(ControlRequest& request) {
  auto leaks = send_errand(request, Value::object({{"leaks", true}}), journal_asked_for(request));
  if (!leaks) throw Problem(409, std::string(errand_failure));
  return *std::move(leaks);
}

std::string add_parts(ControlRequest& request) {
  std::vector<std::string> parts;
  for (const Node& item : request.body["parts"].items()) parts.push_back(object_text(item));
  if (!PartStore(database_of(request)).add(path_id(request), parts)) refuse_write(request);
  return {};
}

std::string get_part(ControlRequest& request) {
  auto part = PartStore(database_of(request)).find(path_id(request), request.query["hash"].text());
  if (!part) refuse_id("such part in run", request.name);
  return *std::move(part);
}

}  // namespace

std::string do_trial_errand() {
  const Value order = parse_stored(process::begin_errand(errand_time, errand_bytes));
  TrialUnpacker unpacker([&](const std::string& hash) { return order["parts"][hash]; });
  if (order["call"].is_integer()) return to_json(trial_reply(order["journal"], unpacker, order["call"].integer()));
  if (order["leaks"].is_true()) return to_json(Value::object({{"leaks", trial_leaks(order["journal"], unpacker)}}));
  const RunRecord run = read_record(Node(order["report"], "report"));
  const ScenarioRecord& scenario = run.scenarios.at(0);
  return to_json(trial_document(scenario, scenario.trials.at(0), order["journal"], unpacker, at_once));
}

std::vector<Route> trial_routes() {
  const Key scenario{"scenario", "string", "Its name", true};
  const Key trial{"trial", "integer", "1 by default"};
  return {
      {.method = "GET",
       .path = "/runs/{run}/trial",
       .name = "getTrial",
       .summary = "Get what the dashboard shows of a trial beside its record in the report",
       .query = {scenario, trial},
       .reply = {{"version", "integer", "1"},
                 {"missing", "string null", "Why there is no journal, or no world"},
                 {"journal", "array null", "Entries in order"},
                 {"world", "object null", "Replies, leaks and what else comes of rebuilding its world"},
                 {"records", "object", "The world's first records"},
                 {"comparison", "object null", "Its calls beside those of the baseline"}},
       .handle = get_trial},
      {.method = "GET",
       .path = "/runs/{run}/trial/reply",
       .name = "getReply",
       .summary = "Get the reply to one of a trial's calls, by making the call again: {text, bytes} or {missing}",
       .query = {scenario, trial, {"call", "integer", "Its `seq`", true}},
       .handle = get_reply},
      {.method = "GET",
       .path = "/runs/{run}/trial/leaks",
       .name = "getLeaks",
       .summary = "Find a trial's leaks, which getTrial leaves out if its journal is long",
       .query = {scenario, trial},
       .reply = {{"leaks", "array", "As checks see them"}},
       .handle = get_leaks},
      {.method = "POST",
       .path = "/runs/{run}/parts",
       .name = "addParts",
       .summary = "Add what its journals share to a reserved run: first records and API descriptions",
       .body = {{"parts", "array", "Each is the text of a JSON object, which journals name by its SHA-256", true}},
       .status = 204,
       .handle = add_parts},
      {.method = "GET",
       .path = "/runs/{run}/parts",
       .name = "getPart",
       .summary = "Get one of a run's parts",
       .query = {{"hash", "string", "Its SHA-256, in hexadecimal", true}},
       .reply = {{"version", "integer", "1"}},
       .handle = get_part},
  };
}

}  // namespace sandlot::server
