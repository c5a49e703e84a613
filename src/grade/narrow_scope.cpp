#include "grade/narrow_scope.hpp"

#include <algorithm>

#include "world/partial_state.hpp"
#include "world/service.hpp"

namespace sandlot {

expr::Scope narrowed_to(const expr::Expression& expression, expr::Scope scope, const World& world) {
  for (const Collection* collection : world.blueprint().visible_collections()) {
    const auto reads_it = [&](const expr::Definition& each) { return may_read_state(each.expression, *collection); };
    if (std::ranges::any_of(scope.definitions, reads_it) && !may_read_state(expression, *collection)) return scope;
  }
  for (expr::Variable& variable : scope.variables) {
    if (variable.name == "state") variable.load = [expression, world] { return state_read_by(expression, world); };
  }
  return scope;
}

}  // namespace sandlot
