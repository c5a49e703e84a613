#pragma once

#include <cstdint>
#include <string>
#include <utility>
#include <vector>

#include "world/names.hpp"

/// The expressions of a section, and the values that hold some.
namespace sandlot::openapi::section {

/// The vocabulary of `actor`. Its words are a world's, which a service does not know when it is made.
inline constexpr const char* actor_vocabulary = "actor";

/// What expressions are checked against.
struct Checking {
  const NameChecker& names;
  expr::Scope scope;
  /// Gets each literal that must be an actor's handle, with the error for when it is not.
  std::vector<std::pair<std::string, Diagnostic>>& handles;
  std::vector<Diagnostic>& warnings;
  std::vector<expr::Expression>& expressions;  ///< Gets each that is read
};

/// One expression. If it cannot be evaluated, the call is refused as Sandlot's own failure, with the place.
class Formula {
 public:
  /// The whole of a string, which must give true or false. Throws InvalidInput.
  static Formula condition(const Node& node, const Checking& checking);
  /// Part of a string. Throws InvalidInput.
  static Formula within(const Node& node, expr::Span span, const Checking& checking);

  Value evaluate(const expr::Scope& scope) const;
  bool holds(const expr::Scope& scope) const;

 private:
  Formula(Node node, std::size_t offset, expr::Expression expression, const Checking& checking);
  [[noreturn]] void fail(const expr::Problem& problem) const;

  Node node_;
  std::size_t offset_ = 0;
  expr::Expression expression_;
};

/// A value that is taken as written, but for each `${{ CEL }}` in its strings. A string that is nothing else becomes
/// the expression's value, of whatever type.
class Template {
 public:
  Template() = default;
  /// Throws InvalidInput.
  Template(const Node& node, const Checking& checking);

  Value fill(const expr::Scope& scope) const;
  const Node& node() const { return node_; }
  /// The value without the strings, and the lists, that hold expressions.
  Value literal_part() const;

 private:
  void read_text(const Checking& checking);

  Node node_;
  bool is_literal_ = true;
  std::vector<Template> parts_;     ///< Of a list or map
  std::vector<Formula> formulas_;   ///< Of a string
  std::vector<std::string> texts_;  ///< Before, between and after those
};

/// Refuses the call because what is written at `node` cannot be carried out.
[[noreturn]] void fail_running(const Node& node, std::string_view message);

}  // namespace sandlot::openapi::section
