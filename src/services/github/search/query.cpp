#include "services/github/search/query.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <charconv>
#include <chrono>
#include <optional>
#include <utility>

#include "base/text.hpp"
#include "base/utf8.hpp"
#include "services/github/core/accounts.hpp"
#include "services/github/core/errors.hpp"
#include "services/github/core/repositories.hpp"

namespace sandlot::github::search {
namespace {

using Kind = Query::Kind;
constexpr auto npos = std::string_view::npos;

constexpr std::size_t max_text_length = 256;
constexpr std::size_t max_query_bytes = 8192;
constexpr std::size_t max_operators = 5;
constexpr std::size_t max_depth = 5;
constexpr std::size_t max_results = 1000;

/// The position of the first of these characters that is not in quotes, or the text's size.
std::size_t find_unquoted(std::string_view text, std::string_view characters) {
  bool is_quoted = false;
  for (std::size_t at = 0; at < text.size(); ++at) {
    if (text[at] == '"') is_quoted = !is_quoted;
    if (!is_quoted && characters.find(text[at]) != npos) return at;
  }
  return text.size();
}

/// Words and parentheses. Those within a word, as in "render()", stay there.
std::vector<std::string_view> tokens_of(std::string_view text) {
  std::vector<std::string_view> tokens;
  while (!(text = trim(text)).empty()) {
    if (text.starts_with('(') || text.starts_with("-(")) {
      tokens.push_back(text.substr(0, 1));
      text.remove_prefix(1);
      continue;
    }
    std::string_view word = text.substr(0, find_unquoted(text, " \t\r\n"));
    text.remove_prefix(word.size());
    std::size_t closing = 0;
    for (auto extra = std::ranges::count(word, ')') - std::ranges::count(word, '('); extra > 0 && word.ends_with(')');
         --extra, ++closing) {
      word.remove_suffix(1);
    }
    if (!word.empty()) tokens.push_back(word);
    tokens.insert(tokens.end(), closing, ")");
  }
  return tokens;
}

Term term_of(std::string_view word) {
  Term term{.text = replace_all(word, "\"", "")};
  const std::size_t colon = word.find_first_not_of("abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ-_");
  if (colon != npos && colon > 0 && word[colon] == ':' && colon + 1 < word.size()) {
    term.qualifier = to_lower(word.substr(0, colon));
    word.remove_prefix(colon + 1);
  }
  term.value = replace_all(word, "\"", "");
  term.is_quoted = word.starts_with('"');
  while (!word.empty()) {
    const std::size_t comma = find_unquoted(word, ",");
    term.alternatives.push_back(replace_all(word.substr(0, comma), "\"", ""));
    word.remove_prefix(std::min(comma + 1, word.size()));
  }
  return term;
}

class Parser {
 public:
  explicit Parser(std::string_view text) : tokens_(tokens_of(text)) {}

  Query whole() {
    const auto is_operator = [](std::string_view token) { return token == "AND" || token == "OR" || token == "NOT"; };
    if (std::cmp_greater(std::ranges::count_if(tokens_, is_operator), max_operators)) {
      throw invalid_query("More than five AND / OR / NOT operators were used.");
    }
    Query query = any(0);
    if (next_ < tokens_.size()) throw malformed();
    if (text_length_ > max_text_length) throw invalid_query("The search is longer than 256 characters.");
    if (query.kind == Kind::all) return query;
    return {.parts = {std::move(query)}};
  }

 private:
  static Refusal malformed() { return invalid_query("The search query contains invalid syntax."); }

  bool is_at(std::string_view token) const { return next_ < tokens_.size() && tokens_[next_] == token; }
  bool take(std::string_view token) {
    if (!is_at(token)) return false;
    ++next_;
    return true;
  }
  bool ends_group() const { return next_ == tokens_.size() || is_at(")") || is_at("OR"); }

  Query any(std::size_t depth) {
    if (depth > max_depth) throw invalid_query("Parentheses may be nested five levels deep at most.");
    Query query{.kind = Kind::any, .parts = {all(depth)}};
    while (take("OR")) query.parts.push_back(all(depth));
    return query.parts.size() == 1 ? query.parts.front() : query;
  }

  Query all(std::size_t depth) {
    Query query{.parts = {signed_part(depth)}};
    while (take("AND") || !ends_group()) query.parts.push_back(signed_part(depth));
    return query;
  }

  Query signed_part(std::size_t depth) {
    bool is_negated = take("NOT");
    if (next_ + 1 < tokens_.size() && tokens_[next_ + 1] == "(" && take("-")) is_negated = true;
    if (ends_group() || is_at("AND")) throw malformed();
    if (tokens_[next_].size() > 1 && tokens_[next_].starts_with('-')) {
      tokens_[next_].remove_prefix(1);
      is_negated = !is_negated;
    }
    Query query = part(depth);
    if (!is_negated) return query;
    return {.kind = Kind::none, .parts = {std::move(query)}};
  }

  Query part(std::size_t depth) {
    if (take("(")) {
      Query inner = any(depth + 1);
      if (!take(")")) throw malformed();
      return inner;
    }
    Term term = term_of(tokens_[next_++]);
    if (term.qualifier.empty()) text_length_ += utf8::length(term.value) + (text_length_ > 0 ? 1 : 0);
    return {.kind = Kind::term, .term = std::move(term)};
  }

  std::vector<std::string_view> tokens_;
  std::size_t next_ = 0;
  std::size_t text_length_ = 0;
};

Range one_number(std::string_view text) {
  std::int32_t number = 0;
  const auto [end, error] = std::from_chars(text.begin(), text.end(), number);
  if (error != std::errc{} || end != text.end()) {
    throw invalid_query(fmt::format("\"{}\" is not a numeric value. Please provide an integer value.", text));
  }
  return {number, number};
}

/// From its first second to its last.
Range one_time(std::string_view text) {
  using namespace std::chrono;
  const std::string padding = text.size() == 4 ? "-01-01" : (text.size() == 7 ? "-01" : (text.size() == 19 ? "Z" : ""));
  const auto start = parse_time(std::string(text) + padding);
  if (!start) {
    throw invalid_query(fmt::format(
        "\"{}\" is not a recognized date/time format. Please provide an ISO 8601 date/time value, such as YYYY-MM-DD.",
        text));
  }
  if (text.size() > 10) return {unix_seconds(*start), unix_seconds(*start)};
  const sys_days first = floor<days>(*start);
  const sys_days next =
      text.size() == 10 ? first + days{1} : sys_days(year_month_day(first) + months{text.size() == 4 ? 12 : 1});
  return {unix_seconds(first), unix_seconds(next) - 1};
}

Range range_of(std::string_view text, Range (*one)(std::string_view)) {
  if (text.starts_with(">=")) return {.low = one(text.substr(2)).low};
  if (text.starts_with("<=")) return {.high = one(text.substr(2)).high};
  if (text.starts_with('>')) return {.low = one(text.substr(1)).high + 1};
  if (text.starts_with('<')) return {.high = one(text.substr(1)).low - 1};
  const std::size_t dots = text.find("..");
  if (dots == npos) return one(text);
  const auto end = [&](std::string_view side) { return side == "*" ? Range() : one(side); };
  return {end(text.substr(0, dots)).low, end(text.substr(dots + 2)).high};
}

}  // namespace

Refusal invalid_query(std::string_view message) { return validation_failed("Search", "q", "invalid", message); }

Refusal out_of_reach() {
  return invalid_query(
      "The listed users and repositories cannot be searched either because the resources do not exist or you do not "
      "have "
      "permission to view them.");
}

Query parse(std::string_view text) {
  if (trim(text).empty()) throw validation_failed("Search", "q", "missing");
  if (text.size() > max_query_bytes) throw invalid_query("The search is longer than 256 characters.");
  return Parser(text).whole();
}

Test compile(const Query& query, const std::function<Test(const Term&)>& test_of) {
  if (query.kind == Kind::term) return test_of(query.term);
  std::vector<Test> tests;
  tests.reserve(query.parts.size());
  for (const Query& part : query.parts) tests.push_back(compile(part, test_of));
  return [kind = query.kind, tests = std::move(tests)](const Value& record) {
    const auto holds = [&](const Test& test) { return test(record); };
    return kind == Kind::all ? std::ranges::all_of(tests, holds)
                             : std::ranges::any_of(tests, holds) == (kind == Kind::any);
  };
}

Range number_range(std::string_view text) { return range_of(text, one_number); }
Range time_range(std::string_view text) { return range_of(text, one_time); }

Test time_test(const Term& term) {
  return [field = term.qualifier + "_at", range = time_range(term.value)](const Value& record) {
    const auto time = parse_time(record[field].text());
    return time && range.contains(unix_seconds(*time));
  };
}

bool is_in(const TextPattern& pattern, std::string_view text) { return !pattern.find_in(words_of(text)).empty(); }

bool is_place(const Term& term) { return is_listed(term.qualifier, "repo org user owner"); }

Query with_places_joined(Query query) {
  const auto places =
      std::ranges::stable_partition(query.parts, [](const Query& part) { return !is_place(part.term); });
  if (places.empty()) return query;
  Query joined{.kind = Kind::any, .parts = {places.begin(), places.end()}};
  query.parts.erase(places.begin(), places.end());
  query.parts.insert(query.parts.begin(), std::move(joined));
  return query;
}

Test place_test(const Context& context, const Term& place) {
  const World& world = context.tx.world();
  if (place.qualifier == "repo") {
    const Value named = repository_named(world, place.value);
    if (role_of(context, named) == Role::none) throw out_of_reach();
    return [named](const Value& repository) { return repository["id"] == named["id"]; };
  }
  const Value owner = find_account(world, place.value == "@me" ? login_of(context) : place.value);
  if (owner.is_null()) throw out_of_reach();
  return [owner](const Value& repository) { return repository["owner"] == owner["login"]; };
}

Reply results(const Context& context, std::span<const Value> found, const Show& show) {
  if (context.notes["headers"]["accept"].text().find("text-match") != npos)
    throw unsupported("text matches in search results");
  if (window_of(context).skipped() >= max_results)
    throw refusal(422, "Only the first 1000 search results are available");
  Reply reply = paged(context, found.first(std::min(found.size(), max_results)),
                      [&](const Value& record) { return show(record).with("score", Value::from_number_text("1.0")); });
  reply.body = Value::object({{"total_count", found.size()}, {"incomplete_results", false}, {"items", reply.body}});
  return reply;
}

}  // namespace sandlot::github::search
