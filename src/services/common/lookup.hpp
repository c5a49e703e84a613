#pragma once

#include <string_view>

#include "world/world.hpp"

namespace sandlot {

/// The record under this key of one of the collection's indexes; null if there is none.
Value find_by(const World& world, const Collection& collection, std::string_view index, std::string_view key);

}  // namespace sandlot
