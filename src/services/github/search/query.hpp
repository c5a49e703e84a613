#pragma once

#include <cstdint>
#include <functional>
#include <limits>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "services/common/text_search.hpp"
#include "services/github/core/paging.hpp"

/// GitHub's search syntax. Whatever is wrong with a query is thrown as GitHub's 422.
namespace sandlot::github::search {

/// `word`, `"a phrase"` or `qualifier:value`.
struct Term {
  std::string qualifier;  ///< In lower case; empty for text
  std::string value;      ///< Without quotes
  bool is_quoted = false;
  std::vector<std::string> alternatives;  ///< The value's parts between commas that are not in quotes
  std::string text;                       ///< As it was typed, for a qualifier that turns out to be none
};

struct Query {
  enum class Kind : std::uint8_t { term, all, any, none };

  Kind kind = Kind::all;
  Term term;
  std::vector<Query> parts;
};

/// With `-`, `NOT`, `AND`, `OR` and parentheses. The result is of the kind `all`.
Query parse(std::string_view text);

using Test = std::function<bool(const Value& record)>;
Test compile(const Query& query, const std::function<Test(const Term&)>& test_of);

/// Both ends are included.
struct Range {
  std::int64_t low = std::numeric_limits<std::int64_t>::min();
  std::int64_t high = std::numeric_limits<std::int64_t>::max();

  bool contains(std::int64_t number) const { return low <= number && number <= high; }
};
/// "5", ">5", "<=5", "1..9", "1..*".
Range number_range(std::string_view text);
/// The same with years, months, dates or times, in Unix seconds.
Range time_range(std::string_view text);

/// For `created:` and the like, of a record that has `created_at`.
Test time_test(const Term& term);
bool is_in(const TextPattern& pattern, std::string_view text);

/// Whether it is `repo:`, `org:`, `user:` or `owner:`.
bool is_place(const Term& term);
/// Makes alternatives of the places that stand side by side.
Query with_places_joined(Query query);
/// Whether a repository is in the place. Refuses one that the caller cannot see.
Test place_test(const Context& context, const Term& place);

Refusal invalid_query(std::string_view message);
/// For a place that the caller cannot search.
Refusal out_of_reach();

/// The page that was asked for, of the first 1,000, with `total_count`. Each item gets a `score`.
Reply results(const Context& context, std::span<const Value> found, const Show& show);

}  // namespace sandlot::github::search
