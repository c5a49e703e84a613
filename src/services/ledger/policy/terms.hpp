#pragma once

#include <cstdint>
#include <limits>
#include <map>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include "expr/expression.hpp"

namespace sandlot::expr {
struct Node;
}

/// What can be told of a condition without running it.
namespace sandlot::ledger {

/// Both ends are included.
struct Range {
  static constexpr std::int64_t unlimited = std::numeric_limits<std::int64_t>::max();

  std::int64_t low = 0;
  std::int64_t high = unlimited;
};

/// `amount > 500` and the like: a name on the left, and a whole number on the right.
struct Comparison {
  std::string name;
  std::string symbol;
  std::int64_t number = 0;
};

/// Turns `500 < amount` round. Nothing for any other kind of node.
std::optional<Comparison> comparison_in(const expr::Node& node);

/// Things that all hold.
struct Term {
  std::map<std::string, Range> ranges;
  std::map<std::string, std::string> strings;  ///< The names that equal a string
  /// Any other condition by its spelling, with whether it is true. `name != "x"` is `name=="x"` being false.
  std::map<std::string, bool> others;

  Range range_of(const std::string& name) const;
};

/// A condition holds if any of its terms does. It has none if it can never hold.
std::vector<Term> terms_of(const expr::Expression& condition);

/// Nothing if the two contradict each other.
std::optional<Term> both(Term left, const Term& right);
/// Whether `wide` surely holds wherever `narrow` does.
bool implies(const Term& narrow, const Term& wide);
Term string_term(const std::string& name, const std::string& text);

}  // namespace sandlot::ledger
