#include "services/jira/jql/text_query.hpp"

#include <algorithm>
#include <utility>

#include "base/text.hpp"
#include "world/refusal.hpp"

namespace sandlot::jira::jql {
namespace {

constexpr std::size_t none = std::string_view::npos;
constexpr std::size_t most_words = 1024;
/// Matching one costs its length times that of the word.
constexpr std::size_t longest_wildcard = 1000;

/// Jira does not index these.
constexpr std::string_view stop_words =
    "a and are as at be but by for if in into is it no not of on or s such t that the their then there these they "
    "this to was will with";

/// Words, but those with only a "." or a "_" between them are one, so `java.lang.Error` is not found by "error".
std::vector<std::string_view> tokens_of(std::string_view text) {
  std::vector<std::string_view> tokens;
  for (const std::string_view word : sandlot::words_of(text)) {
    const bool joins = !tokens.empty() && word.begin() - tokens.back().end() == 1 &&
                       (*tokens.back().end() == '.' || *tokens.back().end() == '_');
    if (joins) {
      tokens.back() = {tokens.back().begin(), word.end()};
    } else {
      tokens.push_back(word);
    }
  }
  return tokens;
}

/// Removes the next word or quoted phrase, with its sign. Nothing if a quote is never closed.
std::optional<std::string_view> take_piece(std::string_view& text) {
  bool is_quoted = false;
  std::size_t end = 0;
  for (; end < text.size() && (is_quoted || !trim(text.substr(end, 1)).empty()); ++end) {
    if (text[end] == '"') is_quoted = !is_quoted;
    if (text[end] == '\\' && end + 1 < text.size()) ++end;
  }
  if (is_quoted) return {};
  const std::string_view piece = text.substr(0, end);
  text = trim(text.substr(end));
  return piece;
}

void refuse_fuzzy(std::string_view piece) {
  const std::size_t last = piece.find_last_not_of("0123456789.");
  if (last != none && last > 0 && piece[last] == '~' && piece[last - 1] != '\\') {
    throw Refusal(Reason::unsupported, "Sandlot has no fuzzy or proximity search (a final ~ in a text query)");
  }
}

}  // namespace

TextQuery::Term TextQuery::read_term(std::string_view text, bool is_phrase) {
  // Wildcards are parts of words, so letters stand in for them while the text is divided.
  std::string masked(text);
  for (std::size_t at = 1; at < masked.size() && !is_phrase; ++at) {
    const bool is_wild = text[at] == '*' || (text[at] == '?' && at + 1 < text.size());
    if (is_wild && text[at - 1] != '\\' && text.front() != '*') masked[at] = 'x';
  }
  Term term{.is_phrase = is_phrase};
  for (const std::string_view token : tokens_of(masked)) {
    const std::string word =
        to_lower(text.substr(static_cast<std::size_t>(token.data() - masked.data()), token.size()));
    if (!is_phrase && is_listed(word, stop_words)) continue;
    term.words.push_back({.glob = word});
    if (word.find_first_of("*?._") == none) {
      term.words.back().pattern.emplace(word,
                                        is_phrase ? TextPattern::Endings::exact : TextPattern::Endings::inflected);
    }
  }
  return term;
}

std::optional<TextQuery> TextQuery::parse(std::string_view text) {
  if (sandlot::words_of(text).size() > most_words) return {};
  const bool has_groups = text.find('(') != none && text.find(" OR ") != none;
  TextQuery query;
  std::string_view joiner;
  bool has_started = false;
  bool continues_demand = false;  // Not after a stop word, which starts none
  for (text = trim(text); !text.empty();) {
    const auto piece = take_piece(text);
    if (!piece || (piece->size() > longest_wildcard && piece->find('*') != none)) return {};
    if (is_listed(*piece, "AND && OR || NOT")) {
      if (text.empty() || (!has_started && *piece != "NOT")) return {};
      joiner = *piece;
      continue;
    }
    refuse_fuzzy(*piece);
    if (has_groups && piece->starts_with('(')) {
      throw Refusal(Reason::unsupported, "Sandlot has no parentheses within a text query; group JQL's own clauses");
    }
    const bool is_phrase = piece->substr(piece->starts_with('-') || piece->starts_with('+') ? 1 : 0).starts_with('"');
    Term term = read_term(*piece, is_phrase);
    const std::string_view joined_by = std::exchange(joiner, "");
    has_started = true;
    if (joined_by != "OR" && joined_by != "||") continues_demand = false;
    if (term.words.empty()) continue;
    if (!std::exchange(continues_demand, true)) {
      query.demands_.push_back(
          {.is_excluded = joined_by == "NOT" || piece->starts_with('-') || piece->starts_with('!')});
    }
    query.demands_.back().terms.push_back(std::move(term));
  }
  return query;
}

bool TextQuery::is_found(const Term& term, const std::vector<std::string_view>& tokens) {
  const auto fits = [](std::string_view token, const Word& word) {
    return word.pattern ? !word.pattern->find_in({token}).empty() : glob_matches(word.glob, to_lower(token));
  };
  if (term.is_phrase) return std::ranges::search(tokens, term.words, fits).begin() != tokens.end();
  return std::ranges::all_of(term.words, [&](const Word& word) {
    if (word.pattern) return !word.pattern->find_in(tokens).empty();
    return std::ranges::any_of(tokens, [&](std::string_view token) { return fits(token, word); });
  });
}

bool TextQuery::matches(std::string_view text) const {
  const auto tokens = tokens_of(text);
  return !demands_.empty() && std::ranges::all_of(demands_, [&](const Demand& demand) {
    return demand.is_excluded !=
           std::ranges::any_of(demand.terms, [&](const Term& term) { return is_found(term, tokens); });
  });
}

}  // namespace sandlot::jira::jql
