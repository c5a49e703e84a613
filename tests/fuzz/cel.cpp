// An input is an expression, which is parsed, checked, evaluated and explained.

#include "base/utf8.hpp"
#include "expr/expression.hpp"
#include "support/target.hpp"
#include "value/json.hpp"

namespace sandlot::fuzz {
namespace {

using expr::Expression;
using expr::Shape;

/// Far below the product's, which a few nested macros would take minutes to use up under the sanitizers.
constexpr std::uint64_t step_budget = 20'000;

expr::Variable variable(std::string name, Shape shape, std::string_view json) {
  return {std::move(name), std::move(shape), [value = *parse_json(json)] { return value; }};
}

expr::Scope make_scope() {
  const Shape message = Shape::record("message", {{"text", Shape::string()},
                                                  {"op", Shape::string("operation")},
                                                  {"n", Shape::integer()},
                                                  {"price", Shape::number()},
                                                  {"ok", Shape::boolean()},
                                                  {"at", Shape::timestamp()},
                                                  {"took", Shape::duration()},
                                                  {"to", Shape::list(Shape::string())},
                                                  {"args", Shape::map({})}});
  return {.variables = {variable("ms", Shape::list(message), R"([
              {"text": "héllo wörld", "op": "post", "n": 9223372036854775807, "price": 19.90, "ok": true,
               "at": "2026-01-05T09:00:00Z", "took": "1h30m", "to": ["a", "b"], "args": {"a": [1, {"b": null}]}},
              {"text": "", "n": -9223372036854775808, "price": 1e308, "at": "0001-01-01T00:00:00Z", "to": []}])"),
                        variable("x", {}, R"({"big": 18446744073709551615, "huge": 1e999, "list": [1, 2.5, "3"]})"),
                        variable("now", Shape::timestamp(), R"("2026-03-29T01:00:00Z")")},
          .definitions = {{"m", *Expression::parse("ms[0]")}}};
}

void require_within(const expr::Span& span, std::string_view source) {
  require(span.offset <= source.size() && span.length <= source.size() - span.offset, "a span lies in the source");
}

void require_sound(const expr::Problem& problem, std::string_view source) {
  require(!problem.message.empty(), "a problem has a message");
  require_within(problem.span, source);
}

Value outcome_of(const Result<Value, expr::Problem>& result) {
  return result ? Value::list({*result}) : Value(result.error().message);
}

void require_shape(const Shape& shape, const Value& value) {
  using Kind = Shape::Kind;
  const bool fits =
      (shape.kind() != Kind::boolean || value.is_bool()) && (shape.kind() != Kind::integer || value.is_number()) &&
      (shape.kind() != Kind::string || value.is_string()) && (shape.kind() != Kind::list || value.is_list());
  require(fits || value.is_null(), "a result has the type that the checker gave it", to_json(value));
}

}  // namespace

void try_input(std::string_view input) {
  static const expr::Scope scope = make_scope();
  const auto expression = Expression::parse(input);
  if (!expression) {
    require_sound(expression.error(), input);
    return;
  }
  for (const expr::Span& comment : expression->comments()) require_within(comment, input);

  const expr::Analysis analysis = expr::check(*expression, scope);
  for (const expr::Problem& problem : analysis.problems) require_sound(problem, input);
  for (const expr::Literal& literal : analysis.literals) {
    require_within(literal.span, input);
    require(expr::find_literal(literal, "héllo").value_or(0) <= 6, "a literal is found within the text");
  }

  const auto result = expr::evaluate(*expression, scope, step_budget);
  require_same(outcome_of(result), outcome_of(expr::evaluate(*expression, scope, step_budget)), "evaluation repeats");
  if (!result) {
    require_sound(result.error(), input);
    return;
  }
  if (analysis.problems.empty()) require_shape(analysis.result, *result);
  require_same(*result, parse_json(to_json(*result), 2 * max_nesting).value_or("no JSON"), "a result is JSON");
  if (const auto wrapped = Expression::parse("[(" + std::string(input) + "\n)][0]")) {
    if (const auto again = expr::evaluate(*wrapped, scope, 2 * step_budget))
      require_same(*result, *again, "brackets change no result");
  }
  if (!result->is_bool()) return;
  for (const expr::Finding& finding : expr::explain(*expression, scope))
    require(!finding.summary.empty() && utf8::is_valid(finding.summary), "an explanation is text", finding.summary);
}

}  // namespace sandlot::fuzz
