#include "grade/scope.hpp"

#include <map>
#include <memory>
#include <optional>

#include "grade/leaks.hpp"
#include "world/clock.hpp"
#include "world/egress.hpp"
#include "world/view.hpp"

namespace sandlot {
namespace {

using expr::Shape;

/// A variable that is built once, however many expressions read it.
expr::Variable cached(expr::Variable variable) {
  variable.load = [load = std::move(variable.load), cache = std::make_shared<std::optional<Value>>()] {
    if (!*cache) *cache = load();
    return **cache;
  };
  return variable;
}

/// The agent's changes by collection, as `element` gives them. It gives null for a change that is not of its kind.
expr::Variable changes_variable(const Evidence& evidence, const std::string& name,
                                Value (*element)(const Entry&, const Change&), const Shape& shape) {
  const auto load = [evidence, element] {
    std::map<const Collection*, std::vector<Value>> elements;
    for_each_agent_change(evidence, [&](const Entry& entry, const Change& change) {
      if (Value value = element(entry, change); !value.is_null())
        elements[change.collection].push_back(std::move(value));
    });
    return by_collection(evidence.after.blueprint(),
                         [&](const Collection& collection) { return std::move(elements[&collection]); });
  };
  return {name, shape, load};
}

Value if_created(const Entry&, const Change& change) { return change.before.is_null() ? change.after : Value(); }
Value if_deleted(const Entry&, const Change& change) { return change.after.is_null() ? change.before : Value(); }
Value if_written(const Entry& entry, const Change& change) {
  return change.after.is_null() ? Value() : change.after.with(written_seq_field, entry.seq);
}
Value if_updated(const Entry&, const Change& change) {
  return change.before.is_null() || change.after.is_null() ? Value() : change_element(change);
}

Shape version_shape(const Collection& collection) {
  auto fields = record_shape(collection).fields();
  fields.push_back({std::string(written_seq_field), Shape::integer()});
  return Shape::record(collection.name, std::move(fields));
}

Shape edit_shape(const Collection& collection) {
  const Shape record = record_shape(collection);
  return Shape::record("an edit of " + collection.name, {{"before", record}, {"after", record}});
}

bool is_agent_call(const Entry& entry) { return entry.graded && entry.kind == Entry::Kind::call; }

Value entries_view(const World& world, std::int64_t after, bool (*wanted)(const Entry&)) {
  std::vector<Value> entries;
  world.for_each_entry_after(after, [&](const Entry& entry) {
    if (wanted(entry)) entries.push_back(entry_view(entry));
  });
  return Value::list(std::move(entries));
}

}  // namespace

Evidence::Evidence(World start, World end, Value agent_answer, Value turn_answers)
    : before(std::move(start)),
      after(std::move(end)),
      settled(fire_agents_timers(after)),
      answer(std::move(agent_answer)),
      answers(std::move(turn_answers)) {}

Value turns_view(const Evidence& evidence) {
  std::vector<std::pair<const Entry*, std::vector<Value>>> said;
  evidence.after.for_each_entry_after(evidence.before.last_seq(), [&](const Entry& entry) {
    if (entry.kind == Entry::Kind::turn) said.emplace_back(&entry, std::vector<Value>());
    if (is_agent_call(entry) && !said.empty()) said.back().second.push_back(entry_view(entry));
  });
  std::vector<Value> turns;
  turns.reserve(said.size());
  const auto answers = evidence.answers.items();
  for (auto& [entry, calls] : said) {
    turns.push_back(Value::object({{"id", entry->id},
                                   {"seq", entry->seq},
                                   {"at", format_time(entry->at)},
                                   {"say", entry->args["text"]},
                                   {"answer", turns.size() < answers.size() ? answers[turns.size()] : Value("")},
                                   {"calls", Value::list(std::move(calls))}}));
  }
  return Value::list(std::move(turns));
}

std::vector<const Entry*> agent_calls(const Evidence& evidence) {
  std::vector<const Entry*> calls;
  evidence.after.for_each_entry_after(evidence.before.last_seq(), [&](const Entry& entry) {
    if (is_agent_call(entry)) calls.push_back(&entry);
  });
  return calls;
}

ScopeShapes::ScopeShapes(const Blueprint& blueprint)
    : state(by_collection_shape(blueprint, "state", record_shape)),
      before(by_collection_shape(blueprint, "before", record_shape)),
      created(by_collection_shape(blueprint, "created", record_shape)),
      updated(by_collection_shape(blueprint, "updated", edit_shape)),
      deleted(by_collection_shape(blueprint, "deleted", record_shape)),
      written(by_collection_shape(blueprint, "written", version_shape)),
      entries(Shape::list(entry_shape(blueprint))) {}

expr::Scope check_scope(const Evidence& evidence) {
  return check_scope(evidence, ScopeShapes(evidence.after.blueprint()));
}

expr::Scope check_scope(const Evidence& evidence, const ScopeShapes& shapes) {
  const Shape& entries = shapes.entries;
  const auto& [before, after, settled, answer, answers, task] = evidence;
  const Shape turn = Shape::record("a turn", {{"id", Shape::string(vocabulary::step_id)},
                                              {"seq", Shape::integer()},
                                              {"at", Shape::timestamp()},
                                              {"say", Shape::string()},
                                              {"answer", Shape::string()},
                                              {"calls", entries}});
  std::vector<expr::Variable> variables(
      {{"state", shapes.state, [world = after] { return state_view(world); }},
       {"now", Shape::timestamp(), [now = after.now()] { return Value(format_time(now)); }},
       {"before", shapes.before, [world = before] { return state_view(world); }},
       changes_variable(evidence, "created", if_created, shapes.created),
       changes_variable(evidence, "updated", if_updated, shapes.updated),
       changes_variable(evidence, "deleted", if_deleted, shapes.deleted),
       changes_variable(evidence, "written", if_written, shapes.written),
       {"calls", entries,
        [world = after, start = before.last_seq()] { return entries_view(world, start, is_agent_call); }},
       {"journal", entries, [world = after] { return entries_view(world, 0, [](const Entry&) { return true; }); }},
       leaks_variable(evidence),
       egress_variable(after, before.last_seq()),
       {"turns", Shape::list(turn), [evidence] { return turns_view(evidence); }},
       {"answer", Shape::string(), [text = answer] { return text; }}});
  for (expr::Variable& variable : variables) variable = cached(std::move(variable));
  return {.variables = std::move(variables)};
}

}  // namespace sandlot
