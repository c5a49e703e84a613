#pragma once

#include "expr/expression.hpp"
#include "world/world.hpp"

namespace sandlot {

/// The scope for this expression alone. Its `state`, which must be that world's, leaves empty the collections that the
/// expression cannot read, unless a definition may read one of those.
expr::Scope narrowed_to(const expr::Expression& expression, expr::Scope scope, const World& world);

}  // namespace sandlot
