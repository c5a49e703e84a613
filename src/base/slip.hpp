#pragma once

#include <string_view>

#include "base/text.hpp"

namespace sandlot {

/// Whether a word is the one that is meant, give or take its case and a slip: one edit of a short word, or two.
inline bool is_slip_of(std::string_view word, std::string_view meant) {
  return edit_distance(to_lower(word), to_lower(meant)) <= (meant.size() > 5 ? 2U : 1U);
}

}  // namespace sandlot
