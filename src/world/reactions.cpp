#include "world/reactions.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "base/text.hpp"
#include "world/clock.hpp"
#include "world/partial_state.hpp"
#include "world/service.hpp"
#include "world/view.hpp"

namespace sandlot {
namespace {

/// How many events one call may set off through other events.
constexpr std::int64_t max_chain = 100;

/// Holds the positions of the events with `when`, so that a call costs the same however many have `at`.
constexpr std::string_view reactive_key = "reactive";

std::string tally_key(std::size_t event) { return std::to_string(event); }

void count(Transaction& tx, std::size_t event, std::string_view what) {
  const Value tally = event_tally(tx.world(), event);
  tx.put(own::events(), tally_key(event), tally.with(what, tally[what].integer() + 1));
}

/// The first is kept. It names no file, so that the digest does not depend on where the script is.
void note_problem(Transaction& tx, std::size_t event, const std::string& problem) {
  const Value tally = event_tally(tx.world(), event);
  if (tally["problem"].is_null()) tx.put(own::events(), tally_key(event), tally.with("problem", problem));
}

std::string with_hint(const std::string& message, std::string_view hint) {
  return hint.empty() ? message : fmt::format("{} ({})", message, hint);
}

bool holds_messages(const Collection& collection) {
  return !collection.hidden && collection.own_name() == "messages" &&
         std::ranges::find(collection.fields, "all_text", &expr::Field::name) != collection.fields.end();
}

expr::Shape message_shape(const Blueprint& blueprint) {
  std::vector<expr::Field> fields{{"all_text", expr::Shape::string()}};
  for (const Collection* collection : blueprint.visible_collections()) {
    if (!holds_messages(*collection)) continue;
    const expr::Shape shape = record_shape(*collection);
    for (const expr::Field& field : shape.fields()) {
      if (std::ranges::find(fields, field.name, &expr::Field::name) == fields.end()) fields.push_back(field);
    }
  }
  return expr::Shape::record("a message", std::move(fields));
}

/// A call that wrote no message has a blank one, so that a condition on it is false rather than an error.
Value message_view(const Entry& entry) {
  const auto written = std::ranges::find_if(entry.changes, [](const Change& change) {
    return change.authorship != Authorship::derived && !change.after.is_null() && holds_messages(*change.collection);
  });
  return written != entry.changes.end() ? written->after : Value::object({{"all_text", ""}});
}

/// The trigger must outlive the scope. An event with `at` has none, and cannot name it.
expr::Scope event_scope(const World& world, const Entry* trigger) {
  expr::Scope scope = world.blueprint().script->shapes;
  for (expr::Variable& variable : scope.variables) {
    if (variable.name == "call") variable.load = [trigger] { return entry_view(*trigger); };
    if (variable.name == "message") variable.load = [trigger] { return message_view(*trigger); };
    if (variable.name == "state") variable.load = [world] { return state_view(world); };
    if (variable.name == "now") variable.load = [now = world.now()] { return Value(format_time(now)); };
  }
  return scope;
}

/// The problem gets an entry of its own, just after the one that is being made.
void give_up(Transaction& tx, std::size_t event, const std::string& problem) {
  note_problem(tx, event, problem);
  add_timer(tx, tx.now(), Value::object({{"event", event}, {"problem", problem}}));
}

/// False if the chain has grown too long.
bool lengthen_chain(Transaction& tx, std::int64_t root) {
  const std::string key = fmt::format("chain {}", root);
  return tx.put(own::events(), key, tx.find(own::events(), key).integer() + 1).integer() <= max_chain;
}

World keep_books(Transaction tx, std::size_t event, const std::string& problem = {}) {
  if (!problem.empty()) note_problem(tx, event, problem);
  Entry entry{.at = tx.now(),
              .kind = Entry::Kind::control,
              .applied = problem.empty(),
              .op = script_operation,
              .args = Value::object({{"event", event + 1}}),
              .error = problem.empty() ? Value() : Value("event_failed"),
              .detail = problem.empty() ? Value() : Value(problem)};
  return std::move(tx).commit(std::move(entry));
}

World fire_call(Transaction tx, const Step& step, const Value& timer, std::size_t event) {
  const World world = tx.world();
  const auto* trigger = world.journal().find(timer["trigger"].integer());
  const auto call = call_of(world, step, event_scope(world, trigger != nullptr ? trigger->get() : nullptr));
  if (!call) return keep_books(std::move(tx), event, with_hint(call.error().message, call.error().hint));
  return perform_for_event(std::move(tx), *call, {event, timer["root"].integer()});
}

}  // namespace

const Collection& own::events() {
  static const Collection collection{.name = "sandlot.events", .hidden = true};
  return collection;
}

expr::Scope event_shapes(const World& world) {
  expr::Scope scope{.variables = world_variables(world)};
  // A loader would hold the world, whose blueprint is to hold these.
  for (expr::Variable& variable : scope.variables) variable.load = nullptr;
  scope.variables.push_back({"call", entry_shape(world.blueprint())});
  scope.variables.push_back({"message", message_shape(world.blueprint())});
  return scope;
}

Value event_tally(const World& world, std::size_t event) { return world.find(own::events(), tally_key(event)); }

World start_script(World world) {
  const auto script = world.blueprint().script;
  if (!script || script->events.empty()) return world;
  Transaction tx(std::move(world));
  const Time now = tx.now();
  std::vector<Value> reactive;
  for (std::size_t position = 0; position < script->events.size(); ++position) {
    const Event& event = script->events[position];
    tx.put(own::events(), tally_key(position), Value::object());
    if (event.when) {
      reactive.emplace_back(position);
    } else {
      add_timer(tx, now + event.delay, Value::object({{"event", position}}));
    }
  }
  if (!reactive.empty()) tx.put(own::events(), reactive_key, Value::list(std::move(reactive)));
  Entry entry{.at = now,
              .kind = Entry::Kind::control,
              .applied = true,
              .op = script_operation,
              .args = Value::object({{"events", script->events.size()}})};
  return fire_due_timers(std::move(tx).commit(std::move(entry)), now);
}

void trigger_events(Transaction& tx, const Entry& entry, const std::optional<Cause>& cause) {
  const Script* script = tx.world().blueprint().script.get();
  if (script == nullptr || script->events.empty() || entry.refused == Reason::world_full) return;
  if (cause && entry.refused) {
    note_problem(
        tx, cause->event,
        with_hint(fmt::format("{} as {} was refused: {}", entry.op.text(), entry.actor.text(), entry.error.text()),
                  entry.detail.text()));
  }
  const Value reactive = tx.find(own::events(), reactive_key);
  if (reactive.is_null()) return;
  Entry call = entry;
  call.changes = tx.changes();
  expr::Scope scope = event_scope(tx.world(), &call);
  expr::Variable& state = *std::ranges::find(scope.variables, "state", &expr::Variable::name);
  const World world = tx.world();
  const std::int64_t root = cause && cause->root != 0 ? cause->root : entry.seq;
  for (const Value& each : reactive.items()) {
    const auto position = static_cast<std::size_t>(each.integer());
    const Event& event = script->events.at(position);
    if ((!entry.applied && !event.sees_refusals) || (cause && cause->event == position)) continue;
    const Value tally = event_tally(tx.world(), position);
    if (tally.is_null() || !tally["problem"].is_null() || tally["triggered"].integer() >= event.times) continue;
    state.load = [&] { return state_read_by(*event.when, world); };
    const auto holds = expr::evaluate_condition(*event.when, scope);
    if (holds && !*holds) continue;
    if (!holds) {
      give_up(tx, position,
              with_hint(fmt::format("its `when` cannot be evaluated for call {}, {}: {}", entry.seq, entry.op.text(),
                                    holds.error().message),
                        holds.error().hint));
    } else if (cause && !lengthen_chain(tx, root)) {
      give_up(tx, position,
              fmt::format("events keep triggering each other: call {} has set off more than {} (add `call.by_agent` to "
                          "`when`, or lower `times`)",
                          root, max_chain));
    } else {
      count(tx, position, "triggered");
      add_timer(tx, tx.now() + event.delay,
                Value::object({{"event", position}, {"trigger", entry.seq}, {"root", root}}));
    }
  }
}

World fire_event(World world, std::string_view key, const Value& timer, Time& until) {
  const auto position = static_cast<std::size_t>(timer["event"].integer());
  const Step& step = world.blueprint().script->events.at(position).step;
  const Value id = step.id.empty() ? Value() : Value(step.id);
  Transaction tx(std::move(world));
  tx.move_clock(due_time(timer));
  cancel_timer(tx, key);
  if (timer["problem"].is_string()) return keep_books(std::move(tx), position, timer["problem"].string());
  if (timer["arrives"].is_true()) return commit_advance(std::move(tx), std::get<Duration>(step.action), id);
  if (is_full(tx.world())) return keep_books(std::move(tx), position, "the world has outgrown its `max_bytes`");

  count(tx, position, "fired");
  if (const auto* fault = std::get_if<Fault>(&step.action))
    return add_fault(keep_books(std::move(tx), position), *fault, id);
  const auto* by = std::get_if<Duration>(&step.action);
  if (by == nullptr) return fire_call(std::move(tx), step, timer, position);
  const Time to = tx.now() + *by;
  if (to > latest_time) return keep_books(std::move(tx), position, "the clock cannot pass " + format_time(latest_time));
  // What lies on the way is left to the caller's loop, so that advances never nest.
  until = std::max(until, to);
  add_timer(tx, to, Value::object({{"event", position}, {"arrives", true}}));
  return keep_books(std::move(tx), position);
}

}  // namespace sandlot
