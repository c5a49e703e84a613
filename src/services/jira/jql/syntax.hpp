#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "base/result.hpp"
#include "value/value.hpp"

/// The Jira Query Language as it is written, before any name in it is looked up.
namespace sandlot::jira::jql {

struct Operand {
  enum class Kind : std::uint8_t { empty, value, list, function };

  Kind kind = Kind::empty;
  std::string text;            ///< The value, or the function's name
  std::vector<Operand> items;  ///< Of a list, or the function's arguments
};

/// `BY dana`, `AFTER -1w` and the like, after WAS or CHANGED.
struct Predicate {
  std::string name;  ///< In lower case
  Operand operand;
};

struct Clause {
  /// In lower case: "and", "or" or "not" over `clauses`, or else a field's operator, such as ">=" or "was not in".
  std::string op;
  std::vector<Clause> clauses;
  std::string field;
  Operand operand;
  std::vector<Predicate> predicates;
};

struct SortKey {
  std::string field;
  std::string direction;  ///< "asc", "desc" or empty
};

struct Query {
  std::optional<Clause> where;
  std::vector<SortKey> order;
};

/// The error is Jira's, with line and column.
Result<Query, std::string> parse(std::string_view text);

/// A value as JQL spells it: in quotes, unless it needs none.
std::string encode(std::string_view value);
std::string encode(const Operand& operand);

/// The `structure` that the API shows for a query.
Value show_structure(const Query& query);

}  // namespace sandlot::jira::jql
