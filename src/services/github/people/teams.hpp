#pragma once

#include <vector>

#include "world/world.hpp"

namespace sandlot::github {

/// Null if there is none.
Value team_by_id(const World& world, const Value& id);
/// The logins of all for whom `is_on_team` holds, in order.
std::vector<Value> logins_on(const World& world, const Value& team);

}  // namespace sandlot::github
