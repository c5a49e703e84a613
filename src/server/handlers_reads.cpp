// Each of these works on a copy of the world, so calls carry on meanwhile. They show records as checks see them, with
// placeholders.

#include <fmt/core.h>

#include <algorithm>
#include <limits>

#include "base/text.hpp"
#include "grade/narrow_scope.hpp"
#include "grade/outbox.hpp"
#include "grade/scope.hpp"
#include "history/recording.hpp"
#include "server/activity.hpp"
#include "server/handlers.hpp"
#include "server/outage.hpp"
#include "server/problem.hpp"
#include "value/json.hpp"
#include "world/compare.hpp"
#include "world/names.hpp"
#include "world/view.hpp"

namespace sandlot::server::handlers {
namespace {

std::int64_t query_integer(const Node& parameter, std::int64_t fallback, std::int64_t min, std::int64_t max) {
  if (!parameter) return fallback;
  const auto number = parse_json(parameter.text());
  return (number ? Node(*number, parameter.location().file) : parameter).integer(min, max);
}

/// As it is now, for a route that takes `strict`, which `allow_unsupported` implies.
World world_to_read(const ControlRequest& request) {
  World world = request.world->current();
  static const std::vector<std::string> answers{"false", "true"};
  const Node strict = request.query["strict"];
  const Node allowed = request.query["allow_unsupported"];
  if ((strict && answers[strict.choice("value", answers)] == "true") || allowed) require_fit_to_judge(world, allowed);
  return world;
}

}  // namespace

std::string get_state(ControlRequest& request) {
  const World world = world_to_read(request);
  return to_json(Value::object({{"digest", digest(world)}, {"state", state_view(world)}}));
}

std::string get_recording(ControlRequest& request) {
  const HostedWorld& world = *request.world;
  return recording_text({world.seeded(), {world.start(), world.current()}}, Mask());
}

std::string list_calls(ControlRequest& request) {
  constexpr std::int64_t highest_seq = std::numeric_limits<std::int64_t>::max();
  const World world = world_to_read(request);
  const std::int64_t after = std::min(query_integer(request.query["after"], 0, 0, highest_seq), world.last_seq());
  const std::int64_t last = after + query_integer(request.query["limit"], default_page_size, 1, max_page_size);
  std::vector<Value> calls;
  world.journal().ascend(after + 1, [&](std::int64_t seq, const std::shared_ptr<const Entry>& entry) {
    calls.push_back(entry_view(*entry));
    return seq < last;
  });
  return to_json(Value::object(
      {{"calls", Value::list(std::move(calls))}, {"next", last < world.last_seq() ? Value(last) : Value()}}));
}

std::string get_diff(ControlRequest& request) {
  return to_json(diff_view(snapshot_or_start(*request.world, request.query["from"]), world_to_read(request)));
}

std::string get_outbox(ControlRequest& request) {
  const World world = request.world->current();
  require_fit_to_judge(world, request.query["allow_unsupported"]);
  return to_json(Value::object({{"writes", outbox_view({request.world->start(), world})}}));
}

std::string evaluate_expression(ControlRequest& request) {
  const Node source = request.body["expr"];
  const Evidence evidence(request.world->start(), request.world->current());
  require_fit_to_judge(evidence.after, request.body["allow_unsupported"]);
  const expr::Scope scope = check_scope(evidence);
  std::vector<Diagnostic> warnings;
  const expr::Expression expression = NameChecker(evidence.after).expression(source, scope, warnings);
  const auto value = expr::evaluate(expression, narrowed_to(expression, scope, evidence.after));
  if (!value) throw InvalidInput(locate(source, value.error()));
  if (request.body["strict"].boolean_or(false) && !warnings.empty())
    source.fail(warnings.front().message, warnings.front().hint);
  return to_json(Value::object({{"value", *value}}));
}

std::string get_report(ControlRequest& request) {
  const auto activity = [&](const World& world) {
    const Value data = activity_data(request.world->start(), world);
    return ServiceReport::Content{activity_text(data), data};
  };
  std::vector<ServiceReport> reports{{"activity", activity}};
  for (const auto& service : request.world->blueprint().services) {
    std::ranges::copy(service->reports, std::back_inserter(reports));
  }
  const auto found = std::ranges::find(reports, request.name, &ServiceReport::name);
  if (found == reports.end()) {
    std::vector<std::string> names;
    std::ranges::transform(reports, std::back_inserter(names), &ServiceReport::name);
    throw Problem(404, fmt::format("there is no report \"{}\"", abbreviate(request.name, 60)),
                  "the reports are: " + join(names, ", "));
  }
  const auto [text, data] = found->make(world_to_read(request));
  return to_json(Value::object({{"text", text}, {"data", data}}));
}

}  // namespace sandlot::server::handlers
