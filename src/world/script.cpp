#include "world/script.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>

#include "base/text.hpp"
#include "world/clock.hpp"
#include "world/names.hpp"
#include "world/reactions.hpp"
#include "world/view.hpp"

namespace sandlot {
namespace {

constexpr std::int64_t max_times = 1'000'000'000;

/// The scope with a `call` that does not tell how it ended.
expr::Scope without_outcome(expr::Scope scope) {
  static constexpr std::array<std::string_view, 6> outcome{"ok", "applied", "status", "error", "detail", "fault"};
  expr::Shape& call = std::ranges::find(scope.variables, "call", &expr::Variable::name)->shape;
  auto fields = call.fields();
  std::erase_if(fields, [](const expr::Field& field) { return std::ranges::count(outcome, field.name) > 0; });
  call = expr::Shape::record(call.name(), std::move(fields));
  return scope;
}

Event parse_event(const Node& node, const World& world, const NameChecker& names, const expr::Scope& shapes,
                  const expr::Scope& without_call, std::vector<Diagnostic>& warnings) {
  const Node at = node["at"];
  const Node when = node["when"];
  Event event{
      .step = parse_step(node, world, at && !when ? without_call : shapes, {"at", "when", "after", "times"}, warnings)};
  if (at && when) when.key().fail("an event has `at` or `when`, not both", "to delay a reaction, use `after`");
  if (!at && !when) {
    node.fail("an event needs `at` or `when`",
              "`at: 1h` counts from the start; `when: message.channel_name == \"incidents\"` reacts to a call");
  }
  if (const Node after = node["after"]) event.delay = after.duration();
  if (const Node times = node["times"]) event.times = times.integer(1, max_times);
  if (at) {
    if (event.times > 1) node["times"].key().fail("`times` goes with `when` only", "a time comes only once");
    event.delay += at.duration();
  } else {
    event.when = names.condition(when, shapes, warnings);
    event.sees_refusals = !expr::check(*event.when, without_outcome(shapes)).problems.empty();
  }
  return event;
}

std::optional<Time> first_due(const World& world, const std::function<bool(const Value& timer)>& wanted) {
  std::optional<Time> due;
  world.records(own::timers()).ascend(std::string_view(), [&](const Value&, const Value& timer) {
    if (wanted(timer)) due = due_time(timer);
    return !due;
  });
  return due;
}

std::string describe(const Event& event) {
  const std::string place = to_string(event.step.source.location());
  return event.step.id.empty() ? "the event at " + place : fmt::format("the event \"{}\" at {}", event.step.id, place);
}

/// What `say(position, event, tally)` says of each event that has been armed, unless it is empty.
std::vector<std::string> sentences(const World& world, auto&& say) {
  std::vector<std::string> found;
  const Script* script = world.blueprint().script.get();
  for (std::size_t position = 0; script != nullptr && position < script->events.size(); ++position) {
    const Value tally = event_tally(world, position);
    const std::string rest = tally.is_null() ? "" : say(position, tally);
    if (!rest.empty()) found.push_back(fmt::format("{} {}", describe(script->events[position]), rest));
  }
  return found;
}

}  // namespace

Script parse_script(const std::vector<Node>& events, const World& world, std::vector<Diagnostic>& warnings) {
  Script script{.ids = world.blueprint().script->ids};
  if (events.empty()) return script;
  script.shapes = event_shapes(world);
  const NameChecker names(world);
  const expr::Scope without_call{.variables = world_variables(world)};
  for (const Node& node : events) {
    script.events.push_back(parse_event(node, world, names, script.shapes, without_call, warnings));
  }
  return script;
}

std::optional<Time> next_timer(const World& world) {
  return first_due(world, [](const Value&) { return true; });
}

std::optional<Time> next_event(const World& world) { return first_due(world, is_event); }

std::vector<Time> pending_reactions(const World& world) {
  std::vector<Time> times;
  world.records(own::timers()).for_each([&](const Value&, const Value& timer) {
    if (is_reaction(timer)) times.push_back(due_time(timer));
  });
  return times;
}

std::vector<std::string> event_problems(const World& world) {
  return sentences(world, [](std::size_t, const Value& tally) -> std::string {
    return tally["problem"].is_null() ? "" : "failed: " + tally["problem"].string();
  });
}

std::vector<std::string> unfired_events(const World& world) {
  return sentences(world, [&](std::size_t position, const Value& tally) -> std::string {
    if (tally["fired"].integer() > 0 || !tally["problem"].is_null()) return "";
    const auto due = first_due(world, [&](const Value& timer) { return timer["event"] == Value(position); });
    if (!due) return "never fired: no call met its `when`";
    return fmt::format("never fired: it was due {} after the clock stopped", format_duration(*due - world.now()));
  });
}

}  // namespace sandlot
