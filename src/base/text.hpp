#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace sandlot {

constexpr bool is_ascii_digit(char byte) { return byte >= '0' && byte <= '9'; }
constexpr bool is_ascii_upper(char byte) { return byte >= 'A' && byte <= 'Z'; }
constexpr bool is_ascii_lower(char byte) { return byte >= 'a' && byte <= 'z'; }
constexpr bool is_ascii_letter(char byte) { return is_ascii_upper(byte) || is_ascii_lower(byte); }

/// The number that the whole text spells in decimal digits, with an optional "-", if it fits.
std::optional<std::int64_t> parse_decimal(std::string_view text);

/// Whether a word is one of these, which have spaces between them.
bool is_listed(std::string_view word, std::string_view words);

/// Without ASCII white space at either end.
std::string_view trim(std::string_view text);
std::string to_lower(std::string_view text);  ///< ASCII letters only
std::string to_upper(std::string_view text);  ///< ASCII letters only
bool equals_ignoring_case(std::string_view left, std::string_view right);

/// The pieces between separators, empty ones included.
std::vector<std::string_view> split(std::string_view text, char separator);
std::string join(std::span<const std::string> pieces, std::string_view separator);
std::string replace_all(std::string_view text, std::string_view from, std::string_view to);

/// Whether the whole text matches a pattern in which `*` is any run of characters and `?` any one.
bool glob_matches(std::string_view pattern, std::string_view text);

/// Insertions, deletions, replacements and swaps of neighbours that turn one text into the other.
std::size_t edit_distance(std::string_view left, std::string_view right);

/// The candidate that `word` most likely misspells, if any is close enough to be worth suggesting. Ignores case.
std::optional<std::string> nearest(std::string_view word, std::span<const std::string> candidates);

/// A hint for an unknown word: `did you mean "x"?`, or else the choices (the first dozen). Empty if there are none.
std::string suggest(std::string_view word, std::span<const std::string> candidates);

/// "1 call", "2 calls".
std::string count_of(std::size_t count, std::string_view noun);

/// Text that is safe on one line of a terminal: control characters, bidirectional overrides and bytes that are not
/// UTF-8 become visible escapes.
std::string printable(std::string_view text);

/// At most `limit` code points, the last of them "…" if any were cut.
std::string abbreviate(std::string_view text, std::size_t limit);

}  // namespace sandlot
