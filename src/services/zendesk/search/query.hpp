#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "services/common/text_search.hpp"
#include "services/zendesk/listing.hpp"
#include "services/zendesk/session.hpp"

/// Zendesk's search syntax.
namespace sandlot::zendesk {

/// `word`, `"a phrase"`, `-word`, `keyword:value` or `keyword>=value`.
struct Term {
  bool negated = false;
  std::string keyword;   ///< In lower case; empty for plain text
  std::string relation;  ///< ":", "<", "<=", ">" or ">="
  std::string value;     ///< Without its quotes
};

/// Refuses a query of over 64 words, or with a quote left open.
std::vector<Term> parse_query(std::string_view query);
Refusal invalid_search(std::string_view why);
/// Refuses a page beyond the first 1,000 results.
void require_within_search_limit(const Value& args);

/// Plain words and phrases, all of which must occur.
class TextQuery {
 public:
  explicit TextQuery(std::string_view query);
  bool is_in(std::string_view text) const;

 private:
  std::vector<TextPattern> patterns_;
};
/// A final "*" leaves the last word open.
TextPattern pattern_for(std::string_view value);

struct Search {
  /// Each has its `result_type`, and a `created_at`.
  std::vector<Value> results;
  Sorting sorting;  ///< From `order_by:` and `sort:`
};
/// `type` narrows the query to one kind of result, unless it is empty.
Search run_search(const Session& session, std::string_view query, std::string_view type = {});
/// Like `type:user`, but a plain word matches the start of any word.
Listing find_users(const Session& session, std::string_view query);

/// Whether a record of one type meets a term, whatever its negation. Empty if the type lacks the keyword.
Wanted filter_for(const Session& session, std::string_view type, const Term& term);

}  // namespace sandlot::zendesk
