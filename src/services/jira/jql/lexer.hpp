#pragma once

#include <cstddef>
#include <cstdint>
#include <exception>
#include <string>
#include <string_view>
#include <utility>

namespace sandlot::jira::jql {

struct SyntaxError : std::exception {
  SyntaxError(std::string explanation, std::size_t place) : message(std::move(explanation)), offset(place) {}
  const char* what() const noexcept override { return message.c_str(); }

  std::string message;
  std::size_t offset;  ///< npos if Jira names no place
};

struct Token {
  enum class Kind : std::uint8_t {
    end,
    sign,  ///< A keyword in lower case, or punctuation. `&`, `||` and the like are given as the words they stand for.
    word,  ///< Not in quotes
    quoted,
  };

  Kind kind = Kind::end;
  std::string text;  ///< With its escapes undone
  std::string_view written;
  std::size_t offset = 0;
};

/// Reads the token at or after `offset`, and moves past it. Throws SyntaxError.
Token next_token(std::string_view query, std::size_t& offset);

/// Whether a word must be quoted to be a value or a field's name.
bool is_reserved(std::string_view word);

}  // namespace sandlot::jira::jql
