#pragma once

namespace sandlot {

/// A header on the reply to a public read that needed a world, and whose request named none. The server then asks its
/// worlds, and gives their answer instead if they agree.
inline constexpr const char* unplaced_header = "Sandlot-Unplaced";

}  // namespace sandlot
