#include "schema/evaluator.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "base/text.hpp"
#include "base/utf8.hpp"
#include "schema/numbers.hpp"

namespace sandlot::schema {
namespace {

/// Schemas applied within each other. It bounds the stack, and leaves eight for each level of the deepest JSON.
constexpr std::size_t deepest = 1024;

/// Outcomes are remembered only in a long evaluation, and only those that took some work. That keeps nests of
/// alternatives from taking exponential time, and costs an ordinary value nothing.
constexpr std::size_t steps_before_remembering = 2000;
constexpr std::size_t steps_worth_remembering = 64;

std::uintptr_t address(const void* pointer) { return reinterpret_cast<std::uintptr_t>(pointer); }

/// What an outcome depends on. The outermost schema stands for the properties that are declared around this one.
std::array<std::uintptr_t, 5> key_of(const Visit& visit) {
  const Visit* outermost = &visit;
  while (outermost->outer != nullptr) outermost = outermost->outer;
  const auto mode = static_cast<std::uintptr_t>(visit.direction) * 8 + (visit.explains ? 4U : 0U) +
                    (visit.tracks ? 2U : 0U) + (visit.is_property ? 1U : 0U);
  return {address(visit.value), address(visit.part), address(outermost->part),
          visit.scope != nullptr ? visit.scope->hash : 0, mode};
}

void check_number(const Visit& visit, const Rules& rules, Outcome& outcome) {
  const auto check = [&](const Bound& bound, int side, std::string_view keyword, std::string_view relation) {
    if (bound.limit.is_null() || compare_numbers(*visit.value, bound.limit) * side >= (bound.exclusive ? 1 : 0)) return;
    visit.fail(outcome, keyword, [&] { return fmt::format("must be {} {}", relation, bound.limit.number_text()); });
  };
  const bool above = rules.minimum.exclusive;
  const bool below = rules.maximum.exclusive;
  check(rules.minimum, 1, above ? "exclusiveMinimum" : "minimum", above ? "greater than" : "at least");
  check(rules.maximum, -1, below ? "exclusiveMaximum" : "maximum", below ? "less than" : "at most");
  if (!rules.multiple_of.is_null() && !is_multiple(*visit.value, rules.multiple_of)) {
    visit.fail(outcome, "multipleOf", [&] { return "must be a multiple of " + rules.multiple_of.number_text(); });
  }
}

void check_string(const Visit& visit, const Rules& rules, Outcome& outcome) {
  const auto text = visit.value->text();
  // A code point takes one to four bytes.
  if (text.size() > rules.length.most || text.size() / 4 < rules.length.least) {
    check_extent(visit, rules.length, utf8::length(text), "character", "Length", outcome);
  }
  if (!rules.pattern) return;
  const auto match = rules.pattern->search(text);
  outcome.unsure = outcome.unsure || match == Pattern::Match::maybe;
  if (match == Pattern::Match::no) {
    visit.fail(outcome, "pattern", [&] { return fmt::format("must match the pattern {}", rules.pattern->source()); });
  }
}

void check_direction(const Visit& visit, const Rules& rules, Outcome& outcome) {
  if (rules.read_only && visit.direction == Direction::request && visit.explains) {
    outcome.add({{.keyword = "readOnly", .message = "is read-only"}});
  }
  if (rules.write_only && visit.direction == Direction::response) {
    visit.fail(outcome, "writeOnly", [] { return "is write-only"; });
  }
}

/// The outermost schema in scope that bears the reference's anchor.
const Part* dynamic_target(const Visit& visit) {
  const Rules& rules = visit.rules();
  const Part* target = rules.dynamic_reference;
  if (rules.dynamic_anchor.empty()) return target;
  const auto& anchors = visit.part->library->index().dynamic_anchors;
  const auto look_in = [&](const Resource* resource) {
    const auto own = anchors.find(resource);
    if (own == anchors.end()) return;
    if (const auto found = own->second.find(rules.dynamic_anchor); found != own->second.end()) target = found->second;
  };
  for (const Scope* scope = visit.scope; scope != nullptr; scope = scope->outer) look_in(scope->resource);
  look_in(&visit.part->library->root);
  return target;
}

/// The document itself is always in scope, and is left out so that ordinary descriptions need no index.
bool enters_scope(const Visit& visit) {
  const Resource* resource = visit.part->resource;
  if (resource == &visit.part->library->root) return false;
  for (const Scope* scope = visit.scope; scope != nullptr; scope = scope->outer) {
    if (scope->resource == resource) return false;
  }
  return visit.part->library->index().dynamic_anchors.contains(resource);
}

bool has_unevaluated(const Rules& rules, const Value& value) {
  return (value.is_object() && rules.object && rules.object->unevaluated != nullptr) ||
         (value.is_list() && rules.array && rules.array->unevaluated != nullptr);
}

}  // namespace

void check_extent(const Visit& visit, const Extent& extent, std::size_t count, std::string_view noun,
                  std::string_view suffix, Outcome& outcome) {
  if (count >= extent.least && count <= extent.most) return;
  const bool few = count < extent.least;
  visit.fail(outcome, fmt::format("{}{}", few ? "min" : "max", suffix), [&] {
    const auto amount = replace_all(count_of(few ? extent.least : extent.most, noun), "propertys", "properties");
    return fmt::format("must have at {} {}", few ? "least" : "most", amount);
  });
}

Outcome Evaluator::evaluate(const Visit& visit) {
  Outcome outcome;
  const bool outermost = depth_ == 0;
  // A schema that comes back to itself without moving into the value adds nothing.
  if (visit.outer != nullptr && visit.outer->is_within(visit.part)) return outcome;
  too_deep_ = too_deep_ || depth_ == deepest;
  if (too_deep_) return {.fits = false};
  if (!visit.value->is_object() && !visit.value->is_list() && !visit.rules().applies_others) {
    // No other schema follows, so there is no scope to enter and nothing to remember.
    ++steps_;
    apply_rules(visit, outcome);
    return outcome;
  }
  ++depth_;
  apply(visit, outcome);
  --depth_;
  if (outermost && too_deep_) {
    outcome = {};
    visit.fail(outcome, "$ref", [] { return "is nested too deeply to be checked"; });
  }
  return outcome;
}

void Evaluator::apply(const Visit& visit, Outcome& outcome) {
  const std::size_t start = ++steps_;
  if (start < steps_before_remembering || !visit.rules().applies_others) {
    apply_in_scope(visit, outcome);
    return;
  }
  const auto key = key_of(visit);
  if (const auto known = remembered_.find(key); known != remembered_.end()) {
    outcome = known->second;
    return;
  }
  apply_in_scope(visit, outcome);
  if (steps_ - start >= steps_worth_remembering) remembered_.emplace(key, outcome);
}

void Evaluator::apply_in_scope(const Visit& visit, Outcome& outcome) {
  Visit own = visit;
  own.tracks = visit.tracks || has_unevaluated(visit.rules(), *visit.value);
  Scope scope;
  if (enters_scope(visit)) {
    const auto hash = (visit.scope != nullptr ? visit.scope->hash : 0) * 1'000'003 + address(visit.part->resource);
    scope = {visit.part->resource, visit.scope, hash};
    own.scope = &scope;
  }
  apply_rules(own, outcome);
}

void Evaluator::apply_rules(const Visit& visit, Outcome& outcome) {
  const Rules& rules = visit.rules();
  const Value& value = *visit.value;
  if (visit.is_property) check_direction(visit, rules, outcome);
  if (value.is_null() && rules.nullable && nulls_ == Nulls::as_meant) return;
  const bool excused = value.is_null() && rules.nullable && !visit.part->library->is_modern();
  if (rules.refuses_all) {
    visit.fail(outcome, "not", [] { return "is not allowed"; });
    return;
  }
  if (rules.types != every_type && !excused && (rules.types & bit(type_of(value))) == 0) {
    visit.fail(outcome, [&] { return wrong_type(rules, value); });
    return;
  }
  if (rules.choices.is_list() && !rules.choices.contains(value)) {
    visit.fail(outcome, [&] { return not_listed(rules.choices.items(), rules.is_const ? "const" : "enum"); });
    return;
  }
  const auto kind = value.kind();
  if (kind == Value::Kind::string) check_string(visit, rules, outcome);
  if (kind == Value::Kind::number) check_number(visit, rules, outcome);
  if (kind == Value::Kind::list && rules.array) check_array(visit, outcome);
  if (kind == Value::Kind::object && rules.object) check_object(visit, outcome);
  if (rules.format != nullptr && rules.format->kind == kind && !rules.format->accepts(value)) {
    visit.fail(outcome, "format", [&] { return fmt::format("must be {}", rules.format->wanted); });
  }
  if (rules.applies_others && !visit.is_over(outcome)) apply_others(visit, outcome);
  if (visit.tracks && has_unevaluated(rules, value)) check_unevaluated(visit, outcome);
}

void Evaluator::apply_others(const Visit& visit, Outcome& outcome) {
  const Rules& rules = visit.rules();
  if (rules.reference != nullptr) outcome.merge(evaluate(visit.to(rules.reference)));
  if (rules.dynamic_reference != nullptr) outcome.merge(evaluate(visit.to(dynamic_target(visit))));
  for (const Part* part : rules.all_of) {
    if (!visit.is_over(outcome)) outcome.merge(evaluate(visit.to(part)));
  }
  if (visit.is_over(outcome)) return;
  const bool chosen = !rules.discriminator.empty() && visit.value->is_object() && discriminate(visit, outcome);
  for (std::size_t at = chosen ? 1 : 0; at < rules.alternatives.size(); ++at) {
    choose(visit, rules.alternatives[at], outcome);
  }
  if (rules.negated != nullptr) {
    const Outcome excluded = evaluate(visit.testing(rules.negated));
    if (excluded.fits && excluded.unsure) {
      outcome.unsure = true;
    } else if (excluded.fits) {
      visit.fail(outcome, "not", [&] { return explain_exclusion(*rules.negated, *visit.value); });
    }
  }
  if (rules.condition != nullptr) apply_condition(visit, outcome);
}

void Evaluator::apply_condition(const Visit& visit, Outcome& outcome) {
  const Rules& rules = visit.rules();
  const auto follow = [&](const Part* part) { return part != nullptr ? evaluate(visit.to(part)) : Outcome(); };
  const Outcome test = evaluate(visit.testing(rules.condition));
  if (test.fits) outcome.merge(test);
  Outcome consequence = follow(test.fits ? rules.then : rules.otherwise);
  if (test.fits && test.unsure && !consequence.fits) consequence = follow(rules.otherwise);
  outcome.merge(consequence);
}

bool fits_null_by_the_letter(const Part& part) {
  const Value null;
  return Evaluator(Evaluator::Nulls::by_the_letter).evaluate({.part = &part, .value = &null}).fits;
}

std::vector<Violation> validate(const Schema& schema, const Value& value, Direction direction) {
  std::vector<Violation> violations;
  if (schema.parts() == nullptr) return violations;
  Outcome outcome =
      Evaluator().evaluate({.part = schema.parts(), .value = &value, .direction = direction, .explains = true});
  for (const bool remarks : {false, true}) {
    for (const Finding& finding : outcome.findings) {
      if (finding.is_remark() == remarks) violations.push_back(finding.violation);
    }
  }
  return violations;
}

bool fits(const Schema& schema, const Value& value, Direction direction) {
  return schema.parts() == nullptr ||
         Evaluator().evaluate({.part = schema.parts(), .value = &value, .direction = direction}).fits;
}

}  // namespace sandlot::schema
