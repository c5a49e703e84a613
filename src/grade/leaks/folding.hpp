#pragma once

#include <string>
#include <string_view>

/// The ways in which Unicode can write one letter.
namespace sandlot::leaks {

/// Soft hyphens, combining marks, fillers and characters of no width.
bool is_invisible(char32_t code);
/// Whether its script puts no spaces between words.
bool stands_alone(char32_t code);
/// The plain letter or digit that a character stands for, or 0 if it is neither.
char32_t fold(char32_t code);

/// With Latin letters in place of ligatures, of Unicode's hidden tags, and of Greek and Cyrillic ones that look alike.
std::string without_disguises(std::string_view text);

}  // namespace sandlot::leaks
