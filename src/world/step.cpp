#include "world/step.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "world/clock.hpp"
#include "world/names.hpp"
#include "world/pipeline.hpp"
#include "world/reactions.hpp"
#include "world/service.hpp"
#include "world/toolset.hpp"
#include "world/view.hpp"

namespace sandlot {
namespace {

/// A vendor would ignore an argument that it does not know. In a script it is a slip that would go unnoticed.
void check_arguments(const Node& args, const Operation& operation) {
  std::vector<std::string> names;
  std::ranges::transform(operation.parameters, std::back_inserter(names), &Parameter::name);
  args.allow_keys(names);
  for (const Parameter& parameter : operation.parameters) {
    const Node value = parameter.required ? args.require(parameter.name) : args[parameter.name];
    if (value && parameter.type == Parameter::Type::string) value.text();
  }
}

Step::Invoke parse_invoke(const Node& node, const Blueprint& blueprint) {
  const auto handles = blueprint.actor_handles();
  const std::string& actor = handles[node.require("as").choice("person", handles)];
  const std::string name = parse_operation(node.require("call"), blueprint);
  const auto dot = name.find('.');
  const Node args = node["args"];
  Step::Invoke invoke{actor, name.substr(0, dot), name.substr(dot + 1), Value::object().with(args.value())};
  check_arguments(args, *blueprint.find_service(invoke.service)->find_operation(invoke.operation));
  return invoke;
}

/// The arguments with ids in place of what they name as people do.
Value resolve_names(const World& world, const Call& call) {
  Value args = call.args;
  for (const Parameter& parameter : call.operation->parameters) {
    const Value& value = call.args[parameter.name];
    if (parameter.identifies.empty() || value.is_null()) continue;
    const auto resolve = [&](std::string_view text) {
      return call.service->resolve(world, call.actor->handle, parameter.identifies, text).value_or(std::string(text));
    };
    if (parameter.type != Parameter::Type::list && !value.is_list()) {
      if (value.is_string()) args = args.with(parameter.name, resolve(value.text()));
      continue;
    }
    std::vector<Value> ids;
    for (const Value& item : value.items()) ids.push_back(item.is_string() ? resolve(item.text()) : item);
    if (value.is_string()) {
      for (const std::string_view piece : split(value.text(), ',')) ids.emplace_back(resolve(trim(piece)));
    }
    args = args.with(parameter.name, Value::list(std::move(ids)));
  }
  return args;
}

/// Why the clock cannot be moved on by so much; empty if it can.
std::string obstacle_to_advance(const World& world, Duration by) {
  if (is_full(world)) return "the world has outgrown its `max_bytes`";
  return by > latest_time - world.now() ? "the clock cannot pass " + format_time(latest_time) : "";
}

StepOutcome run_invoke(const World& world, const Step& step, const Step::Invoke& invoke, const expr::Scope& scope) {
  const auto call = call_of(world, step, scope);
  if (!call) return {.world = world, .refusal = step.source.diagnostic(call.error().message, call.error().hint)};
  Outcome outcome = perform(world, *call);
  StepOutcome result{std::move(outcome.world), outcome.reply.body};
  if (!outcome.reply.error.empty()) {
    const auto* entry = result.world.journal().find(outcome.seq);
    result.refusal = step.source.diagnostic(
        fmt::format("{}.{} as {} was refused: {}", invoke.service, invoke.operation, invoke.actor, outcome.reply.error),
        entry != nullptr ? (*entry)->detail.string() : "");
  }
  return result;
}

}  // namespace

Step parse_step(const Node& node, const World& world, std::vector<Diagnostic>& warnings) {
  expr::Scope scope;
  if (Blanks::occur_in(node.value())) scope.variables = world_variables(world);
  return parse_step(node, world, scope, {}, warnings);
}

Step parse_step(const Node& node, const World& world, const expr::Scope& scope,
                const std::vector<std::string>& more_keys, std::vector<Diagnostic>& warnings) {
  const auto allow_keys = [&](std::vector<std::string> keys) {
    keys.insert(keys.end(), more_keys.begin(), more_keys.end());
    node.allow_keys(keys);
  };
  if (node.value().find("wait_for") != nullptr)
    node["wait_for"].key().fail("only a scenario's `steps` can wait", "an event with `when` reacts to a call");
  allow_keys({"id", "as", "call", "args", "advance", "fault"});
  Step step{.id = node["id"].text_or(""), .source = node};
  if (const Node by = node["advance"]) {
    allow_keys({"id", "advance"});
    step.action = by.duration();
  } else if (const Node fault = node["fault"]) {
    allow_keys({"id", "fault"});
    step.action = parse_fault(fault, world, warnings);
  } else if (node["call"]) {
    Step::Invoke invoke = parse_invoke(node, world.blueprint());
    invoke.blanks = Blanks(node["args"], world, scope, warnings);
    step.action = std::move(invoke);
  } else {
    node.fail("a step needs `call`, `advance` or `fault`",
              "for example: {as: priya, call: slack.chat.postMessage, args: {channel: \"#incidents\", text: Hello}}");
  }
  return step;
}

Step parse_scenario_step(const Node& node, const World& world, const expr::Scope& scope,
                         std::vector<Diagnostic>& warnings) {
  if (node.value().find("wait_for") == nullptr) return parse_step(node, world, scope, {"wait_for"}, warnings);
  node.allow_keys({"id", "wait_for", "timeout"});
  return {.action = Step::Wait{NameChecker(world).condition(node["wait_for"], scope, warnings)},
          .id = node["id"].text_or(""),
          .source = node};
}

Result<Call, expr::Problem> call_of(const World& world, const Step& step, const expr::Scope& scope) {
  const auto& invoke = std::get<Step::Invoke>(step.action);
  const auto args = invoke.blanks.fill(invoke.args, scope);
  if (!args) return args.error();
  const Service* service = world.blueprint().find_service(invoke.service);
  Call call{.service = service,
            .operation = service->find_operation(invoke.operation),
            .name = invoke.operation,
            .args = *args,
            .actor = Actor{.handle = invoke.actor},
            .step = step.id};
  call.args = resolve_names(world, call);
  prepare_call(call);
  return call;
}

StepOutcome run_step(const World& world, const Step& step) {
  const auto* invoke = std::get_if<Step::Invoke>(&step.action);
  expr::Scope scope;
  if (invoke != nullptr && !invoke->blanks.empty()) scope.variables = world_variables(world);
  return run_step(world, step, scope);
}

StepOutcome run_step(const World& world, const Step& step, const expr::Scope& scope) {
  if (const auto* invoke = std::get_if<Step::Invoke>(&step.action)) return run_invoke(world, step, *invoke, scope);
  if (std::holds_alternative<Step::Wait>(step.action))
    return {.world = world, .refusal = step.source.diagnostic("only a scenario's `steps` can wait")};
  const auto* by = std::get_if<Duration>(&step.action);
  if (const std::string obstacle = obstacle_to_advance(world, by != nullptr ? *by : Duration()); !obstacle.empty())
    return {.world = world, .refusal = step.source.diagnostic(obstacle)};
  const Value id = step.id.empty() ? Value() : Value(step.id);
  return {by != nullptr ? advance(world, world.now() + *by, id) : add_fault(world, std::get<Fault>(step.action), id)};
}

StepOutcome agent_wait(const World& world, Duration by, const Value& tool) {
  const std::string obstacle = by < Duration::zero() ? "the clock cannot go back" : obstacle_to_advance(world, by);
  if (!obstacle.empty()) return {.world = world, .refusal = Diagnostic{obstacle}};
  const Time to = world.now() + by;
  Transaction tx(fire_due_timers(world, to));
  tx.move_clock(to);
  Entry entry{.seq = tx.world().last_seq() + 1,
              .at = tx.now(),
              .graded = true,
              .applied = true,
              .status = 200,
              .waited = by,
              .actor = agent_handle,
              .op = "sandlot.wait",
              .args = Value::object({{"by", format_duration(by)}}),
              .tool = tool};
  trigger_events(tx, entry);
  const World after = fire_due_timers(std::move(tx).commit(std::move(entry)), to);
  return {after, Value::object({{"now", format_time(after.now())}})};
}

}  // namespace sandlot
