// What it takes to watch a world while it changes. Nothing here keeps anything about the watcher, so any replica can
// answer the next request.

#include <fmt/core.h>

#include <algorithm>
#include <limits>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include "base/hash.hpp"
#include "base/text.hpp"
#include "catalog/starters.hpp"
#include "grade/scope.hpp"
#include "history/trial_document.hpp"
#include "server/outage.hpp"
#include "server/problem.hpp"
#include "server/routes.hpp"
#include "server/routes_overview.hpp"
#include "server/search.hpp"
#include "value/json.hpp"
#include "world/archive.hpp"
#include "world/fault.hpp"
#include "world/names.hpp"

namespace sandlot::server {
namespace {

constexpr std::size_t max_shown_items = 100;

/// Names one moment of one course of events: after a reset, the same `seq` has another mark.
std::string mark_of(const LiveWorld::Moment& moment, std::int64_t seq) {
  const Blueprint& blueprint = moment.world.blueprint();
  std::string facts = fmt::format("{} {} {}", moment.era, blueprint.seed, join(blueprint.service_names(), " "));
  if (const auto* entry = moment.world.journal().find(seq)) append_json(facts, archive_entry(**entry));
  return fmt::format("{}-{:016x}", seq, stable_hash(facts));
}

/// The `seq` that a mark names, if the world has only grown since.
std::optional<std::int64_t> position_of(const LiveWorld::Moment& moment, std::string_view mark) {
  const auto seq = parse_decimal(mark.substr(0, mark.find('-')));
  return seq && *seq <= moment.world.last_seq() && mark_of(moment, *seq) == mark ? seq : std::nullopt;
}

Value collections_view(const World& world, std::optional<std::int64_t> changed_after) {
  std::set<const Collection*> changed;
  world.for_each_entry_after(changed_after.value_or(world.last_seq()), [&](const Entry& entry) {
    for (const Change& change : entry.changes) changed.insert(change.collection);
  });
  std::vector<Value> views;
  for (const Collection* collection : world.blueprint().visible_collections()) {
    if (changed_after && !changed.contains(collection)) continue;
    views.push_back(Value::object({{"name", collection->name},
                                   {"count", world.records(*collection).size()},
                                   {"headline", Value::list_of(collection->headline)}}));
  }
  return Value::list(std::move(views));
}

Value faults_view(const World& world) {
  std::vector<Value> views;
  for (const FaultTally& tally : fault_tallies(world)) {
    views.push_back(Value::object({{"op", tally.fault.op},
                                   {"fail", to_string(tally.fault.fail)},
                                   {"selected", tally.selected},
                                   {"fired", tally.fired}}));
  }
  return Value::list(std::move(views));
}

Value people_view(const Blueprint& blueprint) {
  std::vector<Value> views;
  views.reserve(blueprint.people.size());
  for (const Person& person : blueprint.people)
    views.push_back(Value::object({{"handle", person.handle}, {"name", person.name}, {"email", person.email}}));
  return Value::list(std::move(views));
}

std::string get_outline(ControlRequest& request) {
  const LiveWorld::Moment moment = request.world->live().moment();
  const World& world = moment.world;
  const auto since = position_of(moment, request.query["since"].text_or(""));
  const Value operations = Value::list_of(since ? std::vector<std::string>() : world.blueprint().operation_names());
  return to_json(Value::object({{"now", format_time(world.now())},
                                {"calls", world.last_seq()},
                                {"mark", mark_of(moment, world.last_seq())},
                                {"continues", since.has_value()},
                                {"collections", collections_view(world, since)},
                                {"faults", faults_view(world)},
                                {"people", since ? Value::list() : people_view(world.blueprint())},
                                {"operations", operations}}));
}

Value problems_view(const std::vector<Diagnostic>& diagnostics) {
  std::vector<Value> views;
  views.reserve(diagnostics.size());
  for (const Diagnostic& each : diagnostics) {
    views.push_back(diagnostic_view(each).without("place").with(
        Value::object({{"severity", each.severity == Diagnostic::Severity::error ? "error" : "warning"},
                       {"source_line", each.source_line},
                       {"column", each.location.column},
                       {"width", each.width}})));
  }
  return Value::list(std::move(views));
}

/// Those of `value`, `size` and `because` that apply.
Value result_view(const Value& value, const expr::Expression& expression, const expr::Scope& scope) {
  if (value.is_list()) {
    const auto shown = value.items().first(std::min(value.size(), max_shown_items));
    return Value::object({{"value", Value::list({shown.begin(), shown.end()})}, {"size", value.size()}});
  }
  if (!value.is_bool()) return Value::object({{"value", value}});
  std::vector<Value> because;
  for (const expr::Finding& finding : expr::explain(expression, scope)) because.emplace_back(finding.summary);
  return Value::object({{"value", value}, {"because", Value::list(std::move(because))}});
}

std::string try_check(ControlRequest& request) {
  const Node source = request.body["expr"];
  if (!source.value().is_string()) source.fail("`expr` takes a string");
  const Evidence evidence(request.world->start(), request.world->current());
  require_fit_to_judge(evidence.after);
  const expr::Scope scope = check_scope(evidence);
  std::vector<Diagnostic> problems;
  Value result = Value::object({{"value", nullptr}, {"size", nullptr}, {"because", Value::list()}});
  try {
    const expr::Expression expression = NameChecker(evidence.after).expression(source, scope, problems);
    const auto value = expr::evaluate(expression, scope);
    if (!value) throw InvalidInput(locate(source, value.error()));
    result = result.with(result_view(*value, expression, scope));
  } catch (const InvalidInput& invalid) {
    problems.insert(problems.begin(), invalid.diagnostics().begin(), invalid.diagnostics().end());
  }
  return to_json(result.with("problems", problems_view(problems)));
}

std::string list_starters(ControlRequest&) {
  return to_json(Value::object({{"starters", Value::list_of(starter_names())}}));
}

std::string find_records(ControlRequest& request) {
  return to_json(search_records(request.world->current(), request.body));
}

std::string find_calls(ControlRequest& request) {
  return to_json(search_calls(request.world->current(), request.body));
}

std::string get_call_reply(ControlRequest& request) {
  const HostedWorld& hosted = *request.world;
  const World latest = hosted.current();
  const auto seq = query_number(request.query["call"], latest.last_seq(), std::numeric_limits<std::int64_t>::max());
  return to_json(reply_at(seq <= hosted.start().last_seq() ? hosted.seeded() : hosted.start(), latest, seq));
}

}  // namespace

std::vector<Route> watch_routes() {
  const Key text{"text", "string", "Words that must all occur, in any ASCII case"};
  const Key limit{"limit", "integer", fmt::format("{} by default, {} at most", default_search_limit, max_search_limit)};
  return {
      {.method = "GET",
       .path = "/starters",
       .name = "listStarters",
       .summary = "List the starters",
       .reply = {{"starters", "array", "Their names"}},
       .handle = list_starters},
      {.method = "GET",
       .path = "/worlds/{id}/outline",
       .name = "getOutline",
       .summary = "Get what a world holds, or what of that has changed",
       .query = {{"since", "string", "The `mark` of an earlier reply"}},
       .reply = {{"now", "string", "The world's time, in RFC 3339"},
                 {"calls", "integer", "The length of its journal"},
                 {"mark", "string", "Names this moment"},
                 {"continues", "boolean", "Whether the world has only grown from `since`; false after a reset"},
                 {"collections", "array", "Each is {name, count, headline}. If it continues, only those that changed"},
                 {"faults", "array", "Each is {op, fail, selected, fired}"},
                 {"people", "array", "Each is {handle, name, email}; none if it continues"},
                 {"operations", "array", "Their names; none if it continues"}},
       .handle = get_outline},
      {.method = "POST",
       .path = "/worlds/{id}/records/search",
       .name = "searchRecords",
       .summary = "Get a page of a collection's records, the newest first",
       .role = Role::read_only,
       .body = {{"collection", "string", "Such as slack.messages", true},
                {"where", "array", "Maps, of which one must fit. Each gives fields and the values that they may have"},
                text,
                {"fields", "array", "Those to give; all by default"},
                {"skip", "integer", "How many to pass over"},
                limit},
       .reply = {{"total", "integer", "How many fit"}, {"records", "array", "The page"}},
       .handle = find_records},
      {.method = "POST",
       .path = "/worlds/{id}/calls/search",
       .name = "searchCalls",
       .summary = "Get a page of the journal in brief, the newest first",
       .role = Role::read_only,
       .body = {text,
                {"by_agent", "boolean", "Only the agent's, or only the rest"},
                {"ok", "boolean", "Only those that succeeded, or only the rest"},
                {"before", "integer", "Only entries with a lower `seq`"},
                limit},
       .reply = {{"calls", "array", "As listCalls gives them, with `args` cut short and the number of `changes`"},
                 {"more", "boolean", "Whether older ones fit too"}},
       .handle = find_calls},
      {.method = "GET",
       .path = "/worlds/{id}/reply",
       .name = "getCallReply",
       .summary = "Get the reply to a call, by making it again in a copy of the world: {text, bytes} or {missing}",
       .query = {{"call", "integer", "Its `seq`; the last by default"}},
       .handle = get_call_reply},
      {.method = "POST",
       .path = "/worlds/{id}/check",
       .name = "tryCheck",
       .summary = "Evaluate an expression that may be faulty, and tell all that is wrong with it",
       .role = Role::read_only,
       .body = {{"expr", "string", "CEL, over what a check sees", true}},
       .reply = {{"value", "", fmt::format("Null after an error. Of a list, the first {} items", max_shown_items)},
                 {"size", "integer null", "Of a list"},
                 {"because", "array", "What made a condition true or false"},
                 {"problems", "array", "Each is {severity, detail, hint, source_line, column, width}"}},
       .handle = try_check},
  };
}

}  // namespace sandlot::server
