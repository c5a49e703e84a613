#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <vector>

#include "value/document.hpp"
#include "world/world.hpp"

namespace sandlot {

/// Why Sandlot did not answer a call as the vendor would have. No record shows what the caller was after.
enum class Shortcoming : std::uint8_t {
  none,
  unsupported,  ///< It lacks the operation, or a parameter
  breakdown,    ///< A limit, a quota, an outage or an error of its own
};

/// The globs of an `allow_unsupported`. Throws InvalidInput for one that matches none of the vendors' operations.
std::vector<std::string> parse_allow_unsupported(const Node& node, const Blueprint& blueprint);

Shortcoming shortcoming_of(const Entry& entry, std::span<const std::string> allow_unsupported);

bool matches_any(std::span<const std::string> globs, std::string_view name);

}  // namespace sandlot
