#pragma once

#include <fmt/core.h>

#include <string>
#include <string_view>

#include "base/encoding.hpp"
#include "base/hash.hpp"

namespace sandlot {

/// It looks like a random UUID, and depends on the name alone. `variant` is 8, 9, a or b.
inline std::string uuid_of(std::string_view name, char variant) {
  const std::string hex = to_hex(sha256(name));
  return fmt::format("{}-{}-4{}-{}{}-{}", hex.substr(0, 8), hex.substr(8, 4), hex.substr(12, 3), variant,
                     hex.substr(15, 3), hex.substr(18, 12));
}

}  // namespace sandlot
