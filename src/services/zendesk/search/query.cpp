#include "services/zendesk/search/query.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <map>

#include "base/text.hpp"
#include "services/zendesk/errors.hpp"
#include "services/zendesk/tickets/tickets.hpp"

namespace sandlot::zendesk {
namespace {

constexpr std::size_t max_words = 64;
constexpr std::string_view result_types = "ticket user organization group";
/// Keywords of Zendesk's that Sandlot lacks. Any other unknown one is plain text, as in Zendesk.
constexpr std::string_view missing_keywords =
    "brand form solved satisfaction custom_status_id support_type customfield cc_id";

std::vector<std::string_view> split_outside_quotes(std::string_view query) {
  std::vector<std::string_view> pieces;
  bool is_quoted = false;
  std::size_t start = 0;
  for (std::size_t at = 0; at <= query.size(); ++at) {
    if (at < query.size() && query[at] == '"') is_quoted = !is_quoted;
    if (at < query.size() && (is_quoted || !trim(query.substr(at, 1)).empty())) continue;
    if (at > start) pieces.push_back(query.substr(start, at - start));
    start = at + 1;
  }
  if (is_quoted) throw invalid_search("a quotation mark is not closed");
  return pieces;
}

Term parse_term(std::string_view piece) {
  Term term{.negated = piece.size() > 1 && piece.starts_with('-')};
  if (term.negated || (piece.size() > 1 && piece.starts_with('+'))) piece.remove_prefix(1);
  const auto is_keyword_byte = [](char byte) { return is_ascii_letter(byte) || is_ascii_digit(byte) || byte == '_'; };
  const auto end = static_cast<std::size_t>(std::ranges::find_if_not(piece, is_keyword_byte) - piece.begin());
  if (end > 0 && end < piece.size() && std::string_view(":<>").find(piece[end]) != std::string_view::npos) {
    term.keyword = to_lower(piece.substr(0, end));
    term.relation = piece.substr(end, piece[end] != ':' && piece.substr(end + 1).starts_with('=') ? 2 : 1);
    piece.remove_prefix(end + term.relation.size());
  }
  term.value = replace_all(piece, "\"", "");
  return term;
}

/// Terms with one keyword and ":" are alternatives. All else must hold together. Empty if the type lacks a keyword.
Wanted filter_of(const Session& session, std::string_view type, const std::vector<Term>& terms) {
  std::map<std::string, std::vector<Wanted>> clauses;
  for (const Term& term : terms) {
    Wanted filter = filter_for(session, type, term);
    if (!filter && term.negated) continue;
    if (!filter) return {};
    const bool is_alternative = !term.negated && term.relation == ":";
    if (term.negated) filter = [inner = std::move(filter)](const Value& record) { return !inner(record); };
    // Plain text costs most, so it comes last.
    clauses[is_alternative ? term.keyword : fmt::format("{}{}", term.keyword.empty() ? "~" : "#", clauses.size())]
        .push_back(std::move(filter));
  }
  return [clauses = std::move(clauses)](const Value& record) {
    return std::ranges::all_of(clauses, [&](const auto& clause) {
      return std::ranges::any_of(clause.second, [&](const Wanted& filter) { return filter(record); });
    });
  };
}

Listing records_of(const Session& session, std::string_view type) {
  if (type == "ticket") return tickets_for(session);
  return listing_of(session.world(), type == "user" ? users() : type == "group" ? groups() : organizations());
}

/// A query, with what steers it set apart from what filters.
struct Plan {
  std::vector<Term> terms;
  std::vector<std::string> types;
  std::vector<std::string> excluded_types;
  Sorting sorting{.descending = true};
};

Plan plan_of(const Session& session, std::string_view query) {
  Plan plan;
  for (Term& term : parse_query(query)) {
    const auto is_known = [&](std::string_view type) { return static_cast<bool>(filter_for(session, type, term)); };
    const std::string word = to_lower(term.value);
    if (term.keyword == "type") {
      if (!is_listed(word, result_types)) throw invalid_search(fmt::format("{} is not a type", abbreviate(word, 50)));
      (term.negated ? plan.excluded_types : plan.types).push_back(word);
    } else if (term.keyword == "order_by") {
      plan.sorting.field = word;
    } else if (term.keyword == "sort") {
      plan.sorting.descending = word != "asc";
    } else if (is_listed(term.keyword, missing_keywords) && !term.keyword.empty()) {
      throw unsupported(fmt::format("the search keyword `{}`", term.keyword));
    } else if (std::ranges::any_of(split(result_types, ' '), is_known)) {
      plan.terms.push_back(std::move(term));
    } else {
      plan.terms.push_back({.negated = term.negated, .value = term.keyword + " " + term.value});
    }
  }
  return plan;
}

/// With `search_lag`, a record is found only once it is that old.
Wanted indexed(const Session& session) {
  const Duration lag(session.world().find(settings(), "search_lag").integer());
  if (lag == Duration::zero()) return {};
  return
      [latest = stamp(session.now - lag)](const Value& record) { return record["created_at"].text() <= latest.text(); };
}

}  // namespace

Refusal invalid_search(std::string_view why) { return failure(422, "invalid", fmt::format("Invalid search: {}", why)); }

void require_within_search_limit(const Value& args) {
  const std::int64_t asked = args["per_page"].integer();
  const std::int64_t size = asked > 0 ? std::min<std::int64_t>(asked, 100) : 100;
  if (args["page"].integer() > (1000 + size - 1) / size)
    throw invalid_search("Requested response size was greater than Search Response Limits");
}

std::vector<Term> parse_query(std::string_view query) {
  const auto pieces = split_outside_quotes(query);
  if (pieces.size() > max_words || words_of(query).size() > 8 * max_words)
    throw invalid_search("the query has more than 64 words");
  std::vector<Term> terms;
  std::ranges::transform(pieces, std::back_inserter(terms), parse_term);
  return terms;
}

TextPattern pattern_for(std::string_view value) {
  return {value, value.ends_with('*') ? TextPattern::Endings::open : TextPattern::Endings::inflected};
}

TextQuery::TextQuery(std::string_view query) {
  for (const Term& term : parse_query(query)) {
    if (term.negated) throw unsupported("`-` in this search");
    if (TextPattern pattern = pattern_for(term.keyword + " " + term.value); !pattern.empty())
      patterns_.push_back(std::move(pattern));
  }
}

bool TextQuery::is_in(std::string_view text) const {
  const auto words = words_of(text);
  return std::ranges::none_of(patterns_, [&](const TextPattern& pattern) { return pattern.find_in(words).empty(); });
}

Search run_search(const Session& session, std::string_view query, std::string_view only_type) {
  if (trim(query).empty()) throw invalid_search("the query is empty");
  const Plan plan = plan_of(session, query);
  Search search{.sorting = plan.sorting};
  for (const std::string_view type : split(result_types, ' ')) {
    const auto is_among = [&](const std::vector<std::string>& types) {
      return std::ranges::find(types, type) != types.end();
    };
    if ((!only_type.empty() && type != only_type) || (!plan.types.empty() && !is_among(plan.types)) ||
        is_among(plan.excluded_types))
      continue;
    const Wanted filter = filter_of(session, type, plan.terms);
    if (!filter) continue;
    for (const Value& record : records_of(session, type).where(indexed(session)).where(filter).all()) {
      search.results.push_back(record.with("result_type", type));
    }
  }
  return search;
}

Listing find_users(const Session& session, std::string_view query) {
  Plan plan = plan_of(session, query);
  for (Term& term : plan.terms) {
    if (term.keyword.empty() && !term.value.ends_with('*') && term.value.find('@') == std::string::npos)
      term.value += '*';
  }
  const Wanted filter = filter_of(session, "user", plan.terms);
  return filter ? listing_of(records_of(session, "user").where(indexed(session)).where(filter).all()) : Listing();
}

}  // namespace sandlot::zendesk
