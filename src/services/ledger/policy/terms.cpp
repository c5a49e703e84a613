#include "services/ledger/policy/terms.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <utility>

#include "expr/syntax.hpp"

namespace sandlot::ledger {
namespace {

using expr::Type;
using Kind = expr::Node::Kind;
using Terms = std::vector<Term>;

/// A part of a condition that has more is not looked into.
constexpr std::size_t max_terms = 16;

struct Operator {
  std::string_view symbol;
  std::string_view mirrored;
  std::string_view negated;
};

constexpr auto comparators = std::to_array<Operator>(
    {{"<", ">", ">="}, {"<=", ">=", ">"}, {">", "<", "<="}, {">=", "<=", "<"}, {"==", "==", "!="}, {"!=", "!=", "=="}});

const Operator* find_operator(std::string_view symbol) {
  const auto* found = std::ranges::find(comparators, symbol, &Operator::symbol);
  return found != comparators.end() ? found : nullptr;
}

bool is_literal(const expr::Node& node, Type type) { return node.kind == Kind::literal && node.value.is(type); }

std::string equality(std::string_view name, std::string_view text) { return fmt::format("{}==\"{}\"", name, text); }

Terms within(const std::string& name, std::int64_t low, std::int64_t high) {
  const auto term = both({}, {.ranges = {{name, {low, high}}}});
  return term ? Terms{*term} : Terms();
}

Terms compared(const Comparison& comparison, std::string_view symbol) {
  const auto& [name, written, number] = comparison;
  // No name's value is negative.
  Terms terms = symbol == "==" ? within(name, number, number) : Terms();
  if (symbol == "<=") return within(name, 0, number);
  if (symbol == ">=") return within(name, number, Range::unlimited);
  if ((symbol == "<" || symbol == "!=") && number > 0) terms = within(name, 0, number - 1);
  if ((symbol == ">" || symbol == "!=") && number < Range::unlimited) {
    std::ranges::copy(within(name, number + 1, Range::unlimited), std::back_inserter(terms));
  }
  return terms;
}

Term unequal(const std::string& name, std::string_view text) { return {.others = {{equality(name, text), false}}}; }

/// Nothing if there would be too many terms.
std::optional<Terms> combine(const Terms& left, const Terms& right, bool needs_both) {
  Terms terms;
  if (needs_both) {
    for (const Term& first : left) {
      for (const Term& second : right) {
        if (auto term = both(first, second)) terms.push_back(std::move(*term));
      }
    }
  } else {
    terms = left;
    terms.insert(terms.end(), right.begin(), right.end());
  }
  return terms.size() <= max_terms ? std::optional(std::move(terms)) : std::nullopt;
}

/// For `name == "x"`, `name != "x"` and `name in ["x", "y"]`.
std::optional<Terms> string_terms(const expr::Node& node, bool wanted) {
  if (node.kind != Kind::call || node.operands.size() != 2) return {};
  const bool is_turned = node.name != "in" && !expr::is_global_name(node.operands[0]);
  const expr::Node& name = node.operands[is_turned ? 1 : 0];
  const expr::Node& other = node.operands[is_turned ? 0 : 1];
  const bool is_list = node.name == "in" && other.kind == Kind::list;
  if (!expr::is_global_name(name) || (!is_list && node.name != "==" && node.name != "!=")) return {};
  const bool equals = wanted == (node.name != "!=");
  std::optional<Terms> terms = equals ? Terms() : Terms(1);
  for (const expr::Node& item : is_list ? std::span(other.operands) : std::span(&other, 1)) {
    if (!is_literal(item, Type::string) || !terms) return {};
    const std::string text(item.value.text());
    terms = combine(*terms, {equals ? string_term(name.name, text) : unequal(name.name, text)}, !equals);
  }
  return terms;
}

Terms terms_for(const expr::Node& node, bool wanted, std::string_view source) {
  if (is_literal(node, Type::boolean)) return Terms(node.value.as_bool() == wanted ? 1 : 0);
  if (node.kind == Kind::call && node.name == "!") return terms_for(node.operands[0], !wanted, source);
  if (const auto comparison = comparison_in(node)) {
    return compared(*comparison,
                    wanted ? std::string_view(comparison->symbol) : find_operator(comparison->symbol)->negated);
  }
  std::optional<Terms> terms = string_terms(node, wanted);
  if (node.kind == Kind::conjunction || node.kind == Kind::disjunction) {
    const bool needs_all = wanted == (node.kind == Kind::conjunction);
    terms = Terms(needs_all ? 1 : 0);
    for (const expr::Node& operand : node.operands) {
      if (terms) terms = combine(*terms, terms_for(operand, wanted, source), needs_all);
    }
  }
  if (terms) return std::move(*terms);
  return {Term{.others = {{std::string(source.substr(node.span.offset, node.span.length)), wanted}}}};
}

}  // namespace

std::optional<Comparison> comparison_in(const expr::Node& node) {
  const Operator* found = node.kind == Kind::call && node.operands.size() == 2 ? find_operator(node.name) : nullptr;
  if (found == nullptr) return {};
  const bool is_turned = is_literal(node.operands[0], Type::integer);
  const expr::Node& name = node.operands[is_turned ? 1 : 0];
  const expr::Node& number = node.operands[is_turned ? 0 : 1];
  if (!expr::is_global_name(name) || !is_literal(number, Type::integer)) return {};
  return Comparison{name.name, std::string(is_turned ? found->mirrored : found->symbol), number.value.as_int()};
}

Range Term::range_of(const std::string& name) const {
  const auto found = ranges.find(name);
  return found != ranges.end() ? found->second : Range{.low = name == "amount" ? 1 : 0};
}

std::vector<Term> terms_of(const expr::Expression& condition) {
  return terms_for(condition.syntax().root, true, condition.source());
}

std::optional<Term> both(Term left, const Term& right) {
  for (const auto& [name, range] : right.ranges) {
    const Range known = left.range_of(name);
    const Range common{std::max(known.low, range.low), std::min(known.high, range.high)};
    if (common.low > common.high) return {};
    left.ranges[name] = common;
  }
  for (const auto& [name, text] : right.strings) {
    if (left.strings.try_emplace(name, text).first->second != text) return {};
  }
  for (const auto& [spelling, holds] : right.others) {
    if (left.others.try_emplace(spelling, holds).first->second != holds) return {};
  }
  return left;
}

bool implies(const Term& narrow, const Term& wide) {
  for (const auto& [name, range] : wide.ranges) {
    if (narrow.range_of(name).low < range.low || narrow.range_of(name).high > range.high) return false;
  }
  for (const auto& [spelling, holds] : wide.others) {
    const auto same = narrow.others.find(spelling);
    if (same != narrow.others.end()) {
      if (same->second != holds) return false;
      continue;
    }
    // A name that equals one string is unequal to every other.
    const std::size_t end = spelling.find("==\"");
    const bool is_equality = end != std::string::npos && spelling.find('"', end + 3) == spelling.size() - 1;
    if (holds || !is_equality || !narrow.strings.contains(spelling.substr(0, end))) return false;
  }
  return true;
}

Term string_term(const std::string& name, const std::string& text) {
  return {.strings = {{name, text}}, .others = {{equality(name, text), true}}};
}

}  // namespace sandlot::ledger
