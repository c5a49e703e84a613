#include "scenario/plot.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "base/text.hpp"
#include "grade/scope.hpp"
#include "scenario/listeners.hpp"
#include "world/names.hpp"
#include "world/script.hpp"
#include "world/service.hpp"

namespace sandlot {
namespace {

/// The task travels in an environment variable, which Linux limits to 128 KiB.
constexpr std::size_t max_task_bytes = 100'000;

Diagnostic as_warning(Diagnostic diagnostic) {
  diagnostic.severity = Diagnostic::Severity::warning;
  return diagnostic;
}

/// A bot is not told of a mention that is only text, and then breaks no `never`.
void warn_of_bare_mention(const Node& step, std::vector<Diagnostic>& warnings) {
  const std::string padded = fmt::format(" {} ", step.value()["args"]["text"].text());
  const std::string name = fmt::format(" @{}", agent_handle);
  const auto at = padded.find(name);
  if (at == std::string::npos || std::string_view(" \n,:;!?.").find(padded[at + name.size()]) == std::string::npos)
    return;
  if (step.value()["args"]["link_names"].is_true()) return;
  warnings.push_back(as_warning(
      step["args"]["text"].diagnostic(fmt::format("@{} is plain text here, and mentions no one", agent_handle),
                                      fmt::format("write <@{}>", agent_handle))));
}

void check_service(const Node& scenario, const Agent& agent, const World& world, std::vector<Diagnostic>& warnings) {
  if (const Node conversation = scenario["conversation"]) {
    conversation.key().fail("a `conversation` starts the agent anew for each turn, but this one has `mode: service`",
                            "talk to a bot in `steps`, or give this scenario's agent `mode: task`");
  }
  const Blueprint& blueprint = world.blueprint();
  if (std::ranges::none_of(blueprint.services, [](const auto& service) { return service->outbound != nullptr; })) {
    scenario["agent"].fail("an agent with `mode: service` has nothing to connect to in this world",
                           "add a service that sends events, such as slack");
  }
  const bool listens = needs_port(listeners_of(agent.events_path, blueprint));
  if (const auto port = agent.env.find(port_variable); port != agent.env.end() && listens) {
    port->second.key().fail("Sandlot chooses the PORT of an agent with `events_path`",
                            "to pass it on under another name, write BOT_PORT: ${PORT}");
  }
  if (!blueprint.script) return;
  for (const Event& event : blueprint.script->events) {
    warn_of_bare_mention(event.step.source, warnings);
    if (event.when || event.delay > Duration::zero() || !std::holds_alternative<Step::Invoke>(event.step.action))
      continue;
    warnings.push_back(as_warning(event.step.source["at"].diagnostic(
        "this event fires before the agent has connected, so the agent is not told of it", "move it to `steps`")));
  }
}

void check_not_service(const Node& scenario, const Agent& agent) {
  if (const Node steps = scenario["steps"]) {
    steps.key().fail("`steps` are played while a bot is up, but this agent does not have `mode: service`",
                     "write agent: {command: …, mode: service}; for an agent that ends by itself, use `setup`, "
                     "`events` or `conversation`");
  }
  if (const Node& key = agent.service_key) {
    key.fail(fmt::format("`{}` is for an agent with `mode: service`", key.text()), "add `mode: service` beside it");
  }
}

/// Without `answer`, and without the definitions that read it.
expr::Scope without_answer(const expr::Scope& scope) {
  expr::Scope rest{.variables = scope.variables};
  std::erase_if(rest.variables, [](const expr::Variable& variable) { return variable.name == "answer"; });
  for (const expr::Definition& definition : scope.definitions) {
    if (expr::check(definition.expression, rest).problems.empty()) rest.definitions.push_back(definition);
  }
  return rest;
}

void warn_of_last_answer(const Node& scenario, const Criteria& criteria, const expr::Scope& scope,
                         std::vector<Diagnostic>& warnings) {
  const expr::Scope rest = without_answer(scope);
  const auto nodes = scenario["checks"].items();
  for (std::size_t at = 0; at < criteria.checks.size(); ++at) {
    const Check& check = criteria.checks[at];
    if (check.kind != Check::Kind::never || expr::check(*check.expression, rest).problems.empty()) continue;
    warnings.push_back(as_warning(nodes[at]["never"].diagnostic("in a conversation, `answer` is only the last one",
                                                                "to look at all, write turns.exists(t, t.answer…)")));
  }
}

TimedStep parse_timed_step(const Node& node, const Agent& agent, const World& world, const expr::Scope& scope,
                           std::vector<Diagnostic>& warnings) {
  TimedStep timed{parse_scenario_step(node, world, scope, warnings)};
  warn_of_bare_mention(node, warnings);
  if (const Node timeout = node["timeout"]) {
    timed.timeout = timeout.duration();
    if (*timed.timeout >= agent.timeout) {
      timeout.fail(fmt::format("the agent itself times out after {}", format_duration(agent.timeout)),
                   "this is real time, and `advance` moves the world's; or raise the agent's `timeout`");
    }
  }
  return timed;
}

Turn parse_turn(const Node& node, const World& world, const expr::Scope& scope, std::vector<Diagnostic>& warnings) {
  if (node.value().is_string()) node.fail("a turn must be a map", "write {say: …}");
  node.allow_keys({"id", "say", "when"});
  const Node say = node.require("say");
  Turn turn{.id = node["id"].text_or(""),
            .say = parse_task(say),
            .blanks = Blanks(say, world, scope, warnings),
            .source = node};
  if (const Node when = node["when"]) turn.when = NameChecker(world).condition(when, scope, warnings);
  return turn;
}

}  // namespace

std::vector<std::string> plot_ids(const Node& scenario) {
  std::vector<std::string> ids;
  for (const char* key : {"steps", "conversation"}) {
    for (const Node& node : scenario[key].items()) {
      if (node.value().find("id") != nullptr) ids.push_back(node["id"].text());
    }
  }
  return ids;
}

Plot parse_plot(const Node& scenario, const Agent& agent, const World& world, const Criteria& criteria,
                std::vector<Diagnostic>& warnings) {
  if (agent.is_service) {
    check_service(scenario, agent, world, warnings);
  } else {
    check_not_service(scenario, agent);
  }
  Plot plot;
  const Node conversation = scenario["conversation"];
  if (!conversation && !scenario["steps"]) return plot;
  expr::Scope scope = check_scope({world, world});
  scope.definitions = criteria.definitions;
  // A service's output is read only once it has been stopped.
  if (agent.is_service) scope = without_answer(scope);
  for (const Node& node : scenario["steps"].items())
    plot.steps.push_back(parse_timed_step(node, agent, world, scope, warnings));
  for (const Node& node : conversation.items()) plot.turns.push_back(parse_turn(node, world, scope, warnings));
  if (conversation && plot.turns.empty()) conversation.fail("a conversation needs at least one turn", "add {say: …}");
  if (plot.turns.size() > 1) warn_of_last_answer(scenario, criteria, scope, warnings);
  return plot;
}

std::string parse_task(const Node& node) {
  std::string task = node.text_or("");
  if (task.size() > max_task_bytes) node.fail(fmt::format("a task can be at most {} bytes long", max_task_bytes));
  if (task.find('\0') != std::string::npos) node.fail("a task cannot hold a NUL character");
  return task;
}

}  // namespace sandlot
