#include "services/openapi/section/formula.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "base/text.hpp"
#include "value/json.hpp"
#include "value/plain_text.hpp"
#include "world/blank_text.hpp"

namespace sandlot::openapi::section {
namespace {

using blank::closing;
using blank::opening;

/// Text such as `record.total` or `now` would be stored as those very letters, which nobody means.
void refuse_bare_expression(const Node& node, const expr::Scope& scope) {
  const std::string_view text = trim(node.value().text());
  const bool has_near_miss = text.starts_with("${") || text.starts_with("{{");
  const std::string_view code = text.substr(std::min(text.find_first_not_of("${ "), text.size()));
  const std::string_view word = code.substr(0, code.find_first_not_of("abcdefghijklmnopqrstuvwxyz"));
  const auto variable = std::ranges::find(scope.variables, word, &expr::Variable::name);
  if (variable == scope.variables.end()) return;
  const bool has_fields = variable->shape.kind() == expr::Shape::Kind::record;
  if (!has_near_miss && (has_fields && !code.substr(word.size()).starts_with('.'))) return;
  if (!has_near_miss && !expr::Expression::parse(text)) return;
  node.fail(fmt::format("\"{}\" looks like an expression, but would be taken as text", abbreviate(text, 60)),
            R"(write an expression as "${{ … }}", and text that looks like one as "${{ '…' }}")");
}

[[noreturn]] void fail_at(const Location& location, std::string_view message) {
  throw Refusal(Reason::internal_error, fmt::format("{}: {}", to_string(location), message));
}

}  // namespace

Formula::Formula(Node node, std::size_t offset, expr::Expression expression, const Checking& checking)
    : node_(std::move(node)), offset_(offset), expression_(std::move(expression)) {
  checking.expressions.push_back(expression_);
  for (const expr::Literal& literal : expr::check(expression_, checking.scope).literals) {
    if (literal.vocabulary != actor_vocabulary || literal.use != expr::Literal::Use::equals) continue;
    checking.handles.emplace_back(literal.text,
                                  node_.diagnostic_within(offset_ + literal.span.offset, literal.span.length,
                                                          fmt::format("unknown person \"{}\"", literal.text)));
  }
}

Formula Formula::condition(const Node& node, const Checking& checking) {
  if (trim(node.text()).starts_with(opening)) node.fail("a condition is always an expression", "leave out ${{ and }}");
  return {node, 0, checking.names.condition(node, checking.scope, checking.warnings), checking};
}

Formula Formula::within(const Node& node, expr::Span span, const Checking& checking) {
  return {node, span.offset, checking.names.embedded(node, span, checking.scope, checking.warnings), checking};
}

void Formula::fail(const expr::Problem& problem) const {
  fail_at(node_.diagnostic_within(offset_ + problem.span.offset, problem.span.length, "").location,
          problem.hint.empty() ? problem.message : fmt::format("{} ({})", problem.message, problem.hint));
}

Value Formula::evaluate(const expr::Scope& scope) const {
  auto value = expr::evaluate(expression_, scope);
  if (!value) fail(value.error());
  return *std::move(value);
}

bool Formula::holds(const expr::Scope& scope) const {
  const auto holds = expr::evaluate_condition(expression_, scope);
  if (!holds) fail(holds.error());
  return *holds;
}

Template::Template(const Node& node, const Checking& checking) : node_(node) {
  if (node.value().is_string()) read_text(checking);
  if (node.value().size() == 0) return;
  for (const Node& part : node.value().is_list() ? node.items() : node.members()) parts_.emplace_back(part, checking);
  is_literal_ = std::ranges::all_of(parts_, &Template::is_literal_);
}

void Template::read_text(const Checking& checking) {
  const std::string_view text = node_.value().text();
  std::size_t at = 0;
  for (std::size_t start = text.find(opening); start != std::string_view::npos; start = text.find(opening, at)) {
    const std::size_t from = start + opening.size();
    const std::size_t end = blank::find_closing(text, from);
    if (end == std::string_view::npos)
      throw InvalidInput(node_.diagnostic_within(start, opening.size(), "this expression has no }} to end it"));
    texts_.emplace_back(text.substr(at, start - at));
    formulas_.push_back(Formula::within(node_, {from, end - from}, checking));
    at = end + closing.size();
  }
  texts_.emplace_back(text.substr(at));
  is_literal_ = formulas_.empty();
  if (is_literal_) refuse_bare_expression(node_, checking.scope);
}

Value Template::fill(const expr::Scope& scope) const {
  const Value& written = node_.value();
  if (is_literal_) return written;
  if (written.is_list()) {
    std::vector<Value> items;
    items.reserve(parts_.size());
    for (const Template& part : parts_) items.push_back(part.fill(scope));
    return Value::list(std::move(items));
  }
  if (written.is_object()) {
    std::vector<Member> members;
    for (const Member& member : written.members()) members.push_back({member.key, parts_[members.size()].fill(scope)});
    return Value::object(std::move(members));
  }
  if (formulas_.size() == 1 && trim(texts_.front()).empty() && trim(texts_.back()).empty())
    return formulas_.front().evaluate(scope);
  std::string text = texts_.front();
  for (std::size_t at = 0; at < formulas_.size(); ++at) {
    const Value value = formulas_[at].evaluate(scope);
    text.append(plain_text(value)).append(texts_[at + 1]);
  }
  return text;
}

Value Template::literal_part() const {
  if (is_literal_) return node_.value();
  if (!node_.value().is_object()) return {};
  std::vector<Member> members;
  for (std::size_t at = 0; at < parts_.size(); ++at) {
    if (Value part = parts_[at].literal_part(); !part.is_null())
      members.push_back({node_.value().members()[at].key, std::move(part)});
  }
  return Value::object(std::move(members));
}

void fail_running(const Node& node, std::string_view message) { fail_at(node.location(), message); }

}  // namespace sandlot::openapi::section
