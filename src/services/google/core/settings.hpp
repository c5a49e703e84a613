#pragma once

#include "world/world.hpp"

namespace sandlot::google {

/// Hidden. By key: "domain"; where the world's file has them, "acts_as" (a handle), "scopes" and "delegation"; and
/// "seeded", once every part is.
const Collection& settings();

}  // namespace sandlot::google
