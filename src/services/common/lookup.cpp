#include "services/common/lookup.hpp"

namespace sandlot {

Value find_by(const World& world, const Collection& collection, std::string_view index, std::string_view key) {
  const Records records = world.index(collection, index);
  const Value* found = records.find(key);
  return found != nullptr ? *found : Value();
}

}  // namespace sandlot
