#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "services/common/text_search.hpp"

namespace sandlot::jira::jql {

/// What follows `~`: words in any order and inflection, "exact phrases", wildcards, and OR, NOT and "-".
class TextQuery {
 public:
  /// Nothing if Jira cannot parse it. Throws a Refusal for what Jira has and Sandlot lacks.
  static std::optional<TextQuery> parse(std::string_view text);

  bool matches(std::string_view text) const;

 private:
  struct Word {
    std::string glob;                    ///< In lower case
    std::optional<TextPattern> pattern;  ///< Takes its place for a plain word
  };

  /// A phrase, or words that must all be somewhere.
  struct Term {
    std::vector<Word> words;
    bool is_phrase = false;
  };

  /// Any of its terms will do.
  struct Demand {
    std::vector<Term> terms;
    bool is_excluded = false;
  };

  static Term read_term(std::string_view text, bool is_phrase);
  static bool is_found(const Term& term, const std::vector<std::string_view>& tokens);

  std::vector<Demand> demands_;
};

}  // namespace sandlot::jira::jql
