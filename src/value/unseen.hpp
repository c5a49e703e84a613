#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

namespace sandlot {

/// A character that makes a text differ from one that looks the same. Text that was pasted with one matches nothing,
/// so a `never` that holds it would pass for ever.
struct UnseenCharacter {
  std::string_view bytes;  ///< Within the text that was searched
  std::uint32_t code = 0;
  std::string warning;
};

/// The first in the text.
std::optional<UnseenCharacter> find_unseen_character(std::string_view text);

}  // namespace sandlot
