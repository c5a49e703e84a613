#pragma once

#include <cstdint>
#include <string_view>

namespace sandlot::leaks {

enum class Rarity : std::uint8_t {
  filler,  ///< Grammar, courtesies, the calendar, and the keywords of programs
  common,
  rare,
};

/// Of an English word in lower case, in any of its regular forms. Every other word is rare.
Rarity rarity_of(std::string_view word);

}  // namespace sandlot::leaks
