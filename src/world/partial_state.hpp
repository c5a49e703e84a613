#pragma once

#include "expr/expression.hpp"
#include "world/world.hpp"

namespace sandlot {

/// Whether an expression that uses no definitions can see the collection's records through `state`.
bool may_read_state(const expr::Expression& expression, const Collection& collection);

/// `state` for one expression that uses no definitions: the collections that it cannot read are left empty.
Value state_read_by(const expr::Expression& expression, const World& world);

}  // namespace sandlot
