#pragma once

#include <span>
#include <string>
#include <string_view>
#include <vector>

/// Names compared without regard to casing and punctuation. A vocabulary is lower-case words with spaces between them.
namespace sandlot::openapi::list {

using Words = std::vector<std::string>;

/// "page[maxSize]" gives page, max and size.
Words words_of(std::string_view name);
/// The words with nothing between them.
std::string squash(std::string_view name);
std::string squash(std::span<const std::string> words);

bool has_any(std::span<const std::string> words, std::string_view vocabulary);
/// Whether prose holds any of the phrases, which have "|" between them.
bool mentions(std::string_view prose, std::string_view phrases);

/// What the word may be the plural of.
Words singulars_of(std::string_view word);

}  // namespace sandlot::openapi::list
