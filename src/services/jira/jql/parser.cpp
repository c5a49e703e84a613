#include <fmt/core.h>

#include <algorithm>
#include <utility>

#include "base/text.hpp"
#include "base/utf8.hpp"
#include "services/jira/jql/lexer.hpp"
#include "services/jira/jql/syntax.hpp"

namespace sandlot::jira::jql {
namespace {

constexpr int deepest = 100;
constexpr std::size_t longest = 100'000;

constexpr std::string_view about_operators =
    " The valid operators are '=', '!=', '<', '>', '<=', '>=', '~', '!~', 'IN', 'NOT IN', 'IS' and 'IS NOT'.";

class Parser {
 public:
  explicit Parser(std::string_view text) : text_(text), token_(next_token(text_, offset_)) {}

  Query query() {
    Query query;
    if (!at_end() && !is("order")) query.where = joined("or", 0);
    if (!take("order")) {
      if (!at_end()) fail("either 'OR' or 'AND'");
      return query;
    }
    expect("by");
    do {
      query.order.push_back({.field = field()});
      if (is("asc") || is("desc")) query.order.back().direction = advance().text;
    } while (take(","));
    if (!at_end()) fail(query.order.back().direction.empty() ? "either 'ASC' or 'DESC'" : "','");
    return query;
  }

 private:
  bool at_end() const { return token_.kind == Token::Kind::end; }
  bool is(std::string_view sign) const { return token_.kind == Token::Kind::sign && token_.text == sign; }
  bool is_any(std::string_view signs) const {
    return token_.kind == Token::Kind::sign && is_listed(token_.text, signs);
  }
  bool at_name() const { return token_.kind == Token::Kind::word || token_.kind == Token::Kind::quoted; }
  Token advance() { return std::exchange(token_, next_token(text_, offset_)); }

  bool take(std::string_view sign) {
    if (!is(sign)) return false;
    advance();
    return true;
  }

  void expect(std::string_view sign) {
    if (!take(sign)) fail(fmt::format("'{}'", sign));
  }

  [[noreturn]] void fail(std::string_view expected, std::string_view advice = "") const {
    if (at_end()) {
      throw SyntaxError(fmt::format("Expecting {} before the end of the query.{}", expected, advice),
                        std::string::npos);
    }
    throw SyntaxError(fmt::format("Expecting {} but got '{}'.{}", expected, token_.written, advice), token_.offset);
  }

  void check_depth(int depth) const {
    if (depth > deepest) throw SyntaxError("The query is too complex.", token_.offset);
  }

  std::string name(std::string_view expected, std::string_view use) {
    if (token_.kind == Token::Kind::word && is_reserved(token_.written)) {
      throw SyntaxError(fmt::format("'{}' is a reserved JQL word. You must surround it in quotation marks to use it in "
                                    "a query.",
                                    token_.written),
                        token_.offset);
    }
    if (at_name()) return advance().text;
    fail(expected,
         at_end() ? ""
                  : fmt::format(" You must surround '{}' in quotation marks to use it as {}.", token_.written, use));
  }

  std::string field() {
    if (take("cf")) {
      expect("[");
      if (token_.kind != Token::Kind::word || parse_decimal(token_.text).value_or(-1) < 0) {
        fail("a custom field id (e.g. cf[10000])");
      }
      const std::string id = advance().text;
      expect("]");
      return fmt::format("cf[{}]", id);
    }
    std::string spelt = name("a field name", "a field name");
    if (take("[")) {
      spelt += fmt::format("[{}]", name("a property's key", "a key"));
      expect("]");
      if (token_.kind == Token::Kind::word && token_.text.starts_with('.')) spelt += advance().text;
    }
    return spelt;
  }

  /// AND binds more tightly than OR.
  Clause joined(std::string_view word, int depth) {
    Clause all{.op = std::string(word)};
    do {
      all.clauses.push_back(word == "or" ? joined("and", depth) : unary(depth));
    } while (take(word));
    if (all.clauses.size() == 1) return std::move(all.clauses.front());
    return all;
  }

  Clause unary(int depth) {
    check_depth(depth);
    if (take("not") || take("!")) {
      Clause negation{.op = "not"};
      negation.clauses.push_back(unary(depth + 1));
      return negation;
    }
    if (!take("(")) return condition(depth);
    Clause inner = joined("or", depth + 1);
    expect(")");
    return inner;
  }

  std::string field_operator() {
    if (!is_any("= != < > <= >= ~ !~ in not is was changed")) fail("operator", about_operators);
    std::string op = advance().text;
    if ((op == "is" || op == "was") && take("not")) op += " not";
    if (op == "not" && !is("in")) fail("'IN'");
    if ((op == "not" || op.starts_with("was")) && take("in")) op += " in";
    return op;
  }

  Clause condition(int depth) {
    Clause clause{.field = field()};
    clause.op = field_operator();
    if (clause.op != "changed") clause.operand = operand(depth);
    while ((clause.op == "changed" || clause.op.starts_with("was")) && is_any("after before by during on from to")) {
      Predicate predicate{.name = advance().text};
      predicate.operand = operand(depth);
      clause.predicates.push_back(std::move(predicate));
    }
    return clause;
  }

  Operand operand(int depth) {
    check_depth(depth);
    if (take("empty") || take("null")) return {};
    Operand read{.kind = Operand::Kind::list};
    if (take("(")) {
      do {
        read.items.push_back(operand(depth + 1));
      } while (take(","));
    } else {
      read = {.kind = Operand::Kind::value, .text = name("either a value, list or function", "a value")};
      if (!take("(")) return read;
      read.kind = Operand::Kind::function;
      for (bool has_more = at_name(); has_more; has_more = take(",")) {
        read.items.push_back({.kind = Operand::Kind::value, .text = name("a function argument", "an argument")});
      }
    }
    if (!take(")")) fail(at_end() || read.items.empty() ? "')'" : "')' or ','");
    return read;
  }

  std::string_view text_;
  std::size_t offset_ = 0;
  Token token_;
};

std::string describe_error(const SyntaxError& error, std::string_view text) {
  std::string message = "Error in the JQL Query: " + error.message;
  if (error.offset == std::string::npos) return message;
  const std::string_view before = text.substr(0, error.offset);
  return fmt::format("{} (line {}, character {})", message, std::ranges::count(before, '\n') + 1,
                     utf8::length(before.substr(before.rfind('\n') + 1)) + 1);
}

}  // namespace

Result<Query, std::string> parse(std::string_view text) {
  try {
    if (text.size() > longest) throw SyntaxError("The query is too long.", std::string::npos);
    return Parser(text).query();
  } catch (const SyntaxError& error) {
    return describe_error(error, text);
  }
}

}  // namespace sandlot::jira::jql
