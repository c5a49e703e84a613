#pragma once

#include <cstddef>
#include <string>
#include <string_view>
#include <vector>

#include "value/value.hpp"

/// Undoes the ways in which the same words can be written.
namespace sandlot::leaks {

/// A text's letters and digits alone, in lower case and without accents, so that layout and punctuation do not count.
struct Letters {
  struct Word {
    std::size_t begin = 0;  ///< In `text`
    std::size_t end = 0;
    std::size_t origin = 0;  ///< In the text that it was made from
    std::size_t origin_end = 0;
  };

  Letters() = default;
  explicit Letters(std::string_view original);

  std::string_view operator[](const Word& word) const {
    return std::string_view(text).substr(word.begin, word.end - word.begin);
  }

  std::string text;
  std::vector<Word> words;  ///< "850,000" is one, and so is each character of a script without spaces
  std::vector<bool> edges;  ///< For each position and the end, whether a word, or a part of aNameLikeThis, starts there
};

/// Without tags, and with character references decoded. The values of telling attributes come at the end.
std::string without_markup(std::string_view text);

/// The text, and what it says once markup, escapes, base64 and hexadecimal are undone.
std::string decodings_of(std::string_view text);

/// The text backwards, and in ROT13.
std::string scramblings_of(std::string_view text);

/// Every string and number within a value, a line each.
std::string values_in(const Value& value);

}  // namespace sandlot::leaks
