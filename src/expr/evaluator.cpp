#include "expr/evaluator.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <utility>

#include "expr/misuse.hpp"
#include "expr/output.hpp"
#include "expr/wording.hpp"

namespace sandlot::expr {
namespace {

using Kind = Node::Kind;

constexpr std::uint64_t steps_per_failure = 20;   // Its message has to be written.
constexpr std::uint64_t steps_to_suggest = 1000;  // A hint may compare a name with those of all the functions.

/// The logic of && and all() (`decisive` is false), and of || and exists(): one decisive operand settles the result
/// wherever it stands, and only without one does a failure count.
template <typename Operand>
Datum decide(bool decisive, std::size_t count, const Operand& operand) {
  Datum result = Datum::boolean(!decisive);
  for (std::size_t at = 0; at < count; ++at) {
    Datum value = operand(at);
    if (value.is_boolean(decisive)) return value;
    if (value.failed() && !result.failed()) result = std::move(value);
  }
  return result;
}

/// Lets `waits.sum() < duration("1s")` work when there are no waits.
void adapt_empty_sum(Datum& sum, const Datum& other) {
  if (!sum.is_empty_sum()) return;
  if (other.is(Type::duration | Type::timestamp)) sum = Datum::duration(0);
  if (other.is(Type::real)) sum = Datum::real(0);
  if (other.is(Type::unsigned_integer)) sum = Datum::unsigned_integer(0);
}

bool accepts(const Overload& overload, std::span<const Datum> arguments) {
  return std::ranges::equal(arguments, overload.parameters,
                            [](const Datum& given, Type taken) { return given.is(taken); });
}

/// Evaluates a whole expression, and converts the result while the evaluator that it refers to is alive.
template <typename T, typename Convert>
Result<T, Problem> evaluate_as(const Expression& expression, const Scope& scope, std::uint64_t steps, Convert convert) {
  const Node& root = expression.syntax().root;
  try {
    Evaluator evaluator(scope, steps);
    Frame frame{.visible_definitions = scope.definitions.size()};
    const Datum value = evaluator.evaluate(root, frame);
    if (value.failed()) return value.problem();
    Result<T, Problem> result = convert(value, evaluator.budget());
    if (result) return result;
    return Problem{.message = result.error().message, .hint = result.error().hint, .span = root.span};
  } catch (const LimitReached& limit) {
    return Problem{.message = limit.what(), .span = root.span};
  }
}

}  // namespace

Evaluator::Evaluator(const Scope& scope, std::uint64_t step_budget)
    : scope_(&scope),
      runtime_{.budget = Budget(step_budget)},
      variables_(scope.variables.size()),
      definitions_(scope.definitions.size()) {}

Datum Evaluator::evaluate(const Node& node, Frame& frame) {
  const Budget::Level level(budget());
  Datum value = dispatch(node, frame);
  if (!value.failed() || value.is_located()) return value;
  budget().spend(steps_per_failure);
  return value.located(node.span);
}

Datum Evaluator::apply(const Node& body, Datum element, Frame& frame) {
  frame.locals.push_back(std::move(element));
  Datum value = evaluate(body, frame);
  frame.locals.pop_back();
  return value;
}

Datum Evaluator::dispatch(const Node& node, Frame& frame) {
  switch (node.kind) {
    case Kind::literal:
      break;
    case Kind::local:
      return frame.locals[node.slot];
    case Kind::global:
    case Kind::select:
      return named(node, frame);
    case Kind::index:
      return index(node, frame);
    case Kind::list:
      return list(node, frame);
    case Kind::map:
      return map(node, frame);
    case Kind::call:
      return node.form == Form::symbol && node.name == "+" ? once(node, frame, &Evaluator::call) : call(node, frame);
    case Kind::conjunction:
    case Kind::disjunction:
      return logical(node, frame);
    case Kind::conditional:
      return conditional(node, frame);
    case Kind::macro:
      return once(node, frame, &Evaluator::macro);
  }
  return node.value;
}

/// For what may go through a whole list: it is not computed again for each element of a macro that it does not read.
Datum Evaluator::once(const Node& node, Frame& frame, Datum (Evaluator::*compute)(const Node&, Frame&)) {
  std::optional<Datum>* kept = frame.locals.empty() ? nullptr : shortcuts_.lasting_value(node, frame);
  if (kept == nullptr) return (this->*compute)(node, frame);
  if (!*kept) *kept = (this->*compute)(node, frame);
  return **kept;
}

Datum Evaluator::fail(const Problem& problem) {
  budget().spend(steps_per_failure);
  return Datum::failure(problem.message, problem.hint).located(problem.span);
}

Datum Evaluator::require(Type wanted, Datum value, const Node& node, std::string_view role) {
  if (value.failed() || value.is(wanted)) return value;
  return fail(wrong_type(node, role, wanted, value.type()));
}

Datum Evaluator::condition(const Node& node, Frame& frame) {
  return require(Type::boolean, evaluate(node, frame), node, "a condition");
}

Datum Evaluator::test(const Node& predicate, Datum element, Frame& frame) {
  return require(Type::boolean, apply(predicate, std::move(element), frame), predicate, "a condition");
}

Datum Evaluator::named(const Node& node, Frame& frame) {
  if (is_global_name(node)) budget().read(node.name.size() * (frame.visible_definitions + 1));
  if (const auto binding = resolve(node, *scope_, frame.visible_definitions)) {
    if (binding->kind == Binding::Kind::type) return Datum::of_type(binding->type);
    return binding->kind == Binding::Kind::variable ? variable(binding->position) : definition(binding->position);
  }
  if (node.kind == Kind::global) {
    budget().spend(steps_to_suggest);
    return fail(unknown_name(node, visible_names(*scope_, frame.visible_definitions)));
  }
  Datum container = evaluate(node.operands[0], frame);
  if (container.failed()) return container;
  return look_up(container, node.value, node.access, budget());
}

Datum Evaluator::variable(std::size_t position) {
  auto& loaded = variables_[position];
  if (loaded) return *loaded;
  const Variable& source = scope_->variables[position];
  if (!source.load) return Datum::failure(fmt::format("{} has no value here", quote(source.name)));
  return loaded.emplace(Datum::from_json(source.load(), source.shape));
}

Datum Evaluator::definition(std::size_t position) {
  auto& evaluated = definitions_[position];
  if (evaluated) return *evaluated;
  const Definition& source = scope_->definitions[position];
  Frame frame{.visible_definitions = position};
  const Datum value = evaluate(source.expression.syntax().root, frame);
  if (!value.failed()) return evaluated.emplace(value);
  // Its span is in another source, so the failure is located anew at each name that refers to it.
  const Problem problem = value.problem();
  return evaluated.emplace(Datum::failure(fmt::format("in {}: {}", source.name, problem.message), problem.hint));
}

Datum Evaluator::index(const Node& node, Frame& frame) {
  Datum container = evaluate(node.operands[0], frame);
  if (container.failed()) return container;
  Datum key = evaluate(node.operands[1], frame);
  if (key.failed()) return key;
  return look_up(container, key, node.access, budget());
}

/// An item or value of a literal, or nothing if it is left out.
std::optional<Datum> Evaluator::part(const Node& node, Frame& frame) {
  if (!node.may_be_absent) return evaluate(node, frame);
  Datum optional = require(Type::optional, evaluate(node, frame), node, "an entry marked with ?");
  if (optional.failed()) return optional;
  if (optional.size() == 0) return std::nullopt;
  return optional.item(0);
}

Datum Evaluator::list(const Node& node, Frame& frame) {
  budget().build(Datum::footprint(node.operands.size()));
  std::vector<Datum> items;
  items.reserve(node.operands.size());
  for (const Node& operand : node.operands) {
    if (auto item = part(operand, frame)) items.push_back(*std::move(item));
  }
  runtime_.shapes.share_fields(items, budget());
  return Datum::list(std::move(items));
}

Datum Evaluator::map(const Node& node, Frame& frame) {
  budget().build(Datum::footprint(2 * node.operands.size()));
  std::vector<Datum> keys;
  std::vector<Datum> values;
  for (std::size_t at = 0; at < node.operands.size(); at += 2) {
    Datum key = evaluate(node.operands[at], frame);
    if (key.failed()) return key;
    budget().build(key.text().size());
    if (auto value = part(node.operands[at + 1], frame)) {
      keys.push_back(std::move(key));
      values.push_back(*std::move(value));
    }
  }
  return Datum::map(std::move(keys), std::move(values));
}

Datum Evaluator::call(const Node& node, Frame& frame) {
  if (!is_callable(node)) {
    budget().spend(steps_to_suggest);
    return fail(uncallable(node));
  }
  std::array<Datum, max_arguments> storage;
  const auto arguments = std::span(storage).first(node.operands.size());
  for (std::size_t at = 0; at < arguments.size(); ++at) {
    if (at == 1 && arguments[0].is(Type::optional) && arguments[0].size() > 0) {
      if (node.name == "or") return arguments[0];
      if (node.name == "orValue") return arguments[0].item(0);
    }
    arguments[at] = evaluate(node.operands[at], frame);
    if (arguments[at].failed()) return arguments[at];
  }
  if (node.form == Form::symbol && arguments.size() == 2) {
    adapt_empty_sum(arguments[0], arguments[1]);
    adapt_empty_sum(arguments[1], arguments[0]);
    if (node.name == "in" && !frame.locals.empty())
      arguments[1] = shortcuts_.narrowed(node, arguments[0], std::move(arguments[1]), *this, frame);
  }
  return run(node, arguments);
}

Datum Evaluator::run(const Node& node, std::span<const Datum> arguments) {
  for (const Overload& overload : node.overloads) {
    if (accepts(overload, arguments)) return overload.run(Call(arguments, runtime_));
  }
  std::vector<Type> types;
  for (const Datum& argument : arguments) types.push_back(argument.type());
  return fail(no_overload(node, types));
}

Datum Evaluator::logical(const Node& node, Frame& frame) {
  return decide(node.kind == Kind::disjunction, node.operands.size(),
                [&](std::size_t at) { return condition(node.operands[at], frame); });
}

Datum Evaluator::conditional(const Node& node, Frame& frame) {
  Datum choice = condition(node.operands[0], frame);
  if (choice.failed()) return choice;
  return evaluate(node.operands[choice.as_bool() ? 1 : 2], frame);
}

Datum Evaluator::macro(const Node& node, Frame& frame) {
  Datum range = evaluate(node.operands[0], frame);
  if (range.failed()) return range;
  if (!range.is(receiver_types(node))) {
    return fail(wrong_type(node.operands[0], receiver_role(node), receiver_types(node), range.type()));
  }
  if (!frame.locals.empty()) range = shortcuts_.narrowed(node, std::move(range), *this, frame);
  switch (node.macro) {
    case Macro::all:
    case Macro::exists:
      return decide(node.macro == Macro::exists, range.size(),
                    [&](std::size_t at) { return test(node.operands[1], range.element(at), frame); });
    case Macro::exists_one:
      return exists_one(node, range, frame);
    case Macro::filter:
    case Macro::map:
      return collect(node, range, frame);
    case Macro::opt_map:
    case Macro::opt_flat_map:
      break;
  }
  return map_optional(node, range, frame);
}

Datum Evaluator::exists_one(const Node& node, const Datum& range, Frame& frame) {
  std::size_t matches = 0;
  for (std::size_t at = 0; at < range.size(); ++at) {
    Datum matched = test(node.operands[1], range.element(at), frame);
    if (matched.failed()) return matched;
    if (matched.as_bool()) ++matches;
  }
  return Datum::boolean(matches == 1);
}

Datum Evaluator::collect(const Node& node, const Datum& range, Frame& frame) {
  const Node* predicate = predicate_of(node);
  budget().build(Datum::footprint(0));
  std::vector<Datum> items;
  for (std::size_t at = 0; at < range.size(); ++at) {
    Datum item = range.element(at);
    if (predicate != nullptr) {
      Datum matched = test(*predicate, item, frame);
      if (matched.failed()) return matched;
      if (!matched.as_bool()) continue;
    }
    if (node.macro == Macro::map) item = apply(node.operands.back(), std::move(item), frame);
    if (item.failed()) return item;
    budget().build(2 * sizeof(Datum));  // The vector doubles as it grows.
    items.push_back(std::move(item));
  }
  return Datum::list(std::move(items));
}

Datum Evaluator::map_optional(const Node& node, const Datum& optional, Frame& frame) {
  if (optional.size() == 0) return optional;
  const Node& body = node.operands[1];
  Datum value = apply(body, optional.item(0), frame);
  if (node.macro == Macro::opt_flat_map) {
    return require(Type::optional, std::move(value), body, "the result of optFlatMap()");
  }
  budget().build(Datum::footprint(1));
  return Datum::some(std::move(value));
}

Result<Value, Problem> evaluate(const Expression& expression, const Scope& scope, std::uint64_t step_budget) {
  return evaluate_as<Value>(expression, scope, step_budget, to_value);
}

Result<bool, Problem> evaluate_condition(const Expression& expression, const Scope& scope) {
  return evaluate_as<bool>(expression, scope, default_step_budget, [&](const Datum& value, Budget&) {
    if (value.is(Type::boolean)) return Result<bool, Problem>(value.as_bool());
    return Result<bool, Problem>(wrong_type(expression.syntax().root, "a condition", Type::boolean, value.type()));
  });
}

}  // namespace sandlot::expr
