#include "services/openapi/list/words.hpp"

#include <algorithm>

#include "base/text.hpp"

namespace sandlot::openapi::list {
namespace {

bool is_in_word(char c) { return is_ascii_letter(c) || is_ascii_digit(c) || (c & 0x80) != 0; }

}  // namespace

Words words_of(std::string_view name) {
  Words words;
  for (std::size_t at = 0; at < name.size(); ++at) {
    if (!is_in_word(name[at])) continue;
    if (at == 0 || !is_in_word(name[at - 1]) || (is_ascii_upper(name[at]) && !is_ascii_upper(name[at - 1])))
      words.emplace_back();
    words.back() += is_ascii_upper(name[at]) ? static_cast<char>(name[at] - 'A' + 'a') : name[at];
  }
  return words;
}

std::string squash(std::string_view name) {
  std::string squashed = to_lower(name);
  std::erase_if(squashed, [](char c) { return !is_in_word(c); });
  return squashed;
}

std::string squash(std::span<const std::string> words) { return join(words, ""); }

bool has_any(std::span<const std::string> words, std::string_view vocabulary) {
  return std::ranges::any_of(words, [&](const std::string& word) { return is_listed(word, vocabulary); });
}

bool mentions(std::string_view prose, std::string_view phrases) {
  const std::string text = to_lower(prose);
  return std::ranges::any_of(split(phrases, '|'),
                             [&](std::string_view phrase) { return text.find(phrase) != std::string::npos; });
}

Words singulars_of(std::string_view word) {
  Words all;
  if (word.ends_with('s')) all.emplace_back(word.substr(0, word.size() - 1));
  if (word.ends_with("es")) all.emplace_back(word.substr(0, word.size() - 2));
  if (word.ends_with("ies")) all.push_back(std::string(word.substr(0, word.size() - 3)) + "y");
  return all;
}

}  // namespace sandlot::openapi::list
