#include <fmt/core.h>

#include <algorithm>

#include "catalog/records.hpp"
#include "server/handlers.hpp"
#include "server/placeholders.hpp"
#include "server/problem.hpp"
#include "value/json.hpp"

namespace sandlot::server::handlers {
namespace {

Placeholders placeholders_of(const ControlRequest& request) {
  return {request.estate.site(), request.world->identity(), request.authority};
}

/// The body, fit for the journal.
Node scrubbed_body(const ControlRequest& request) {
  return {placeholders_of(request).scrub(request.body.value()), "body"};
}

/// A step that a service refuses stays in the journal, like any other refused call.
StepOutcome run(const ControlRequest& request, const std::function<Step(const World&)>& make_step) {
  std::int64_t seq = 0;
  bool was_full = false;
  StepOutcome outcome = request.world->apply([&](const World& world) {
    seq = world.last_seq() + 1;
    was_full = is_full(world);
    return run_step(world, make_step(world));
  });
  if (!outcome.refusal) return outcome;
  Problem problem(was_full ? 409 : 422, *outcome.refusal);
  if (const auto* entry = outcome.world.journal().find(seq)) {
    problem.extra = Value::object({{"error", (*entry)->error}, {"seq", seq}});
  }
  throw std::move(problem);
}

std::string acknowledge(const World& world, const std::vector<Diagnostic>& warnings) {
  std::vector<Value> views;
  std::ranges::transform(warnings, std::back_inserter(views), diagnostic_view);
  return to_json(Value::object({{"now", format_time(world.now())}, {"warnings", Value::list(std::move(views))}}));
}

Duration time_until(const Node& to, Time now) {
  if (to.time() < now) {
    to.fail(fmt::format("the clock cannot go back from {}", format_time(now)), "reset the world to return to its past");
  }
  return to.time() - now;
}

}  // namespace

std::string advance_clock(ControlRequest& request) {
  const Node by = request.body["by"];
  const Node to = request.body["to"];
  if (static_cast<bool>(by) == static_cast<bool>(to)) {
    request.body.fail("give either `by` or `to`", R"(for example {"by": "1h"})");
  }
  const StepOutcome outcome = run(request, [&](const World& world) {
    return Step{.action = by ? by.duration() : time_until(to, world.now()), .source = by ? by : to};
  });
  return to_json(Value::object({{"now", format_time(outcome.world.now())}}));
}

std::string arm_fault(ControlRequest& request) {
  const Node body = scrubbed_body(request);
  std::vector<Diagnostic> warnings;
  Step step{.action = parse_fault(body, request.world->current(), warnings), .source = body};
  return acknowledge(run(request, [&](const World&) { return step; }).world, warnings);
}

std::string inject_step(ControlRequest& request) {
  std::vector<Diagnostic> warnings;
  Step step = parse_step(scrubbed_body(request), request.world->current(), warnings);
  const StepOutcome outcome = run(request, [&](const World&) { return step; });
  if (!std::holds_alternative<Step::Invoke>(step.action)) return acknowledge(outcome.world, warnings);
  return placeholders_of(request).render(to_json(outcome.reply), std::nullopt);
}

std::string create_record(ControlRequest& request) {
  const Node body = scrubbed_body(request);
  const StepOutcome outcome = request.world->apply([&](const World& world) { return add_record(world, body); });
  if (outcome.refusal) throw Problem(409, *outcome.refusal);
  return to_json(Value::object({{"record", outcome.reply}}));
}

}  // namespace sandlot::server::handlers
