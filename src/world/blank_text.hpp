#pragma once

#include <cstddef>
#include <string_view>

/// How `${{ CEL }}` stands in a text.
namespace sandlot::blank {

inline constexpr std::string_view opening = "${{";
inline constexpr std::string_view closing = "}}";

/// Where the expression from `start` ends. It may hold "}}" itself, so that is at the first one before which it parses,
/// or else at the very first. `npos` if there is none.
std::size_t find_closing(std::string_view text, std::size_t start);

}  // namespace sandlot::blank
