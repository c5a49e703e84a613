#include "services/github/issues/markup.hpp"

#include <algorithm>
#include <array>
#include <charconv>
#include <cstddef>
#include <map>
#include <optional>
#include <utility>

#include "base/text.hpp"
#include "services/github/core/records.hpp"

namespace sandlot::github {
namespace {

constexpr auto npos = std::string_view::npos;
constexpr std::size_t max_references = 100;
constexpr std::size_t max_mentions = 50;
constexpr std::array<std::string_view, 9> closing_keywords{"close", "closes",  "closed",   "fix",     "fixes",
                                                           "fixed", "resolve", "resolves", "resolved"};

bool is_alphanumeric(char letter) { return (letter >= '0' && letter <= '9') || (letter >= 'a' && letter <= 'z'); }

/// A run of backticks opens code if as long a run follows, and one of three or more also if none does.
std::string without_code(std::string text) {
  std::vector<std::pair<std::size_t, std::size_t>> runs;
  std::map<std::size_t, std::size_t> last_of_length;
  for (std::size_t at = text.find('`'); at != npos; at = text.find('`', at + runs.back().second)) {
    runs.emplace_back(at, std::min(text.find_first_not_of('`', at), text.size()) - at);
    last_of_length[runs.back().second] = at;
  }
  for (auto open = runs.begin(); open != runs.end(); ++open) {
    const auto [start, length] = *open;
    if (last_of_length[length] == start) {
      if (length >= 3 && (start == 0 || text[start - 1] == '\n')) return text.substr(0, start);
      continue;
    }
    open = std::ranges::find(open + 1, runs.end(), length, &std::pair<std::size_t, std::size_t>::second);
    text.replace(start, open->first - start, open->first - start, '`');
  }
  return text;
}

std::optional<std::int64_t> number_of(std::string_view digits) {
  std::int64_t number = 0;
  const auto [end, error] = std::from_chars(digits.begin(), digits.end(), number);
  if (error != std::errc{} || end != digits.end() || number < 1) return {};
  return number;
}

std::optional<Reference> address_in(std::string_view word) {
  const auto parts = split(word.substr(0, word.find('#')), '/');
  if (parts.size() < 7 || (parts[5] != "issues" && parts[5] != "pull") || !number_of(parts[6])) return {};
  return Reference{std::string(parts[3]).append("/").append(parts[4]), *number_of(parts[6])};
}

std::optional<Reference> reference_in(std::string_view word) {
  if (word.starts_with("https://") || word.starts_with("http://")) {
    const bool is_ours = word.starts_with("https://github.com/") || word.starts_with(html_url("/"));
    return is_ours ? address_in(word) : std::nullopt;
  }
  const bool is_short = word.starts_with("gh-");
  const std::size_t mark = is_short ? 2 : word.find('#');
  const auto number = mark == npos ? std::nullopt : number_of(word.substr(mark + 1));
  if (!number) return {};
  if (is_short || mark == 0) return Reference{"", *number};
  if (std::ranges::count(word, '/') != 1) return {};
  return Reference{std::string(word.substr(0, mark)), *number};
}

/// Runs of what names, numbers and addresses are made of, without the punctuation that ends a sentence.
std::vector<std::string_view> words_in(std::string_view text) {
  const auto is_inner = [](char letter) {
    return is_alphanumeric(letter) || std::string_view("#@/.:-_").find(letter) != npos;
  };
  std::vector<std::string_view> words;
  for (const char* at = text.begin(); (at = std::find_if(at, text.end(), is_inner)) != text.end();) {
    const char* end = std::find_if_not(at, text.end(), is_inner);
    const std::string_view run(at, end);
    const std::size_t first = run.find_first_not_of(".:-_/");
    if (first != npos) words.push_back(run.substr(first, run.find_last_not_of(".:-_/") + 1 - first));
    at = end;
  }
  return words;
}

/// Whether only a colon and spaces lie between the keyword and the word, which are views of one text.
bool closes(std::string_view keyword, std::string_view word) {
  return std::ranges::find(closing_keywords, keyword) != closing_keywords.end() &&
         std::string_view(keyword.end(), word.begin()).find_first_not_of(": \t") == npos;
}

}  // namespace

std::vector<Reference> references_in(std::string_view text) {
  const std::string prose = without_code(to_lower(text));
  std::vector<Reference> found;
  std::string_view previous;
  for (const std::string_view word : words_in(prose)) {
    if (auto reference = reference_in(word)) {
      reference->closes = closes(previous, word);
      if (std::ranges::find(found, *reference) == found.end()) found.push_back(*std::move(reference));
      if (found.size() == max_references) break;
    }
    previous = word;
  }
  return found;
}

std::vector<std::string> mentions_in(std::string_view text) {
  const std::string prose = without_code(to_lower(text));
  std::vector<std::string> found;
  for (const std::string_view word : words_in(prose)) {
    if (!word.starts_with('@')) continue;
    // "@ann/@bob" names two.
    for (std::string_view name : split(word.substr(1), '@')) {
      name = name.substr(0, name.find_first_of("#.:"));
      if (name.ends_with('/')) name.remove_suffix(1);
      if (!name.empty() && std::ranges::find(found, name) == found.end()) found.emplace_back(name);
      if (found.size() == max_mentions) return found;
    }
  }
  return found;
}

}  // namespace sandlot::github
