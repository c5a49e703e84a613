#pragma once

#include <memory>
#include <mutex>
#include <optional>
#include <vector>

#include "catalog/definition.hpp"
#include "world/world.hpp"

namespace sandlot {

/// The records that a world starts with. Those of the built-in services are the same for every seed, so they are made
/// once and shared by all worlds of one definition. Safe to use from several threads.
class FirstRecords {
 public:
  /// A world of that blueprint, with an empty journal. Throws InvalidInput.
  World seed(const WorldDefinition& definition, const std::shared_ptr<const Blueprint>& blueprint);

 private:
  World built_in(const WorldDefinition& definition, const Blueprint& blueprint);

  std::mutex mutex_;
  std::optional<World> kept_;
  std::vector<Value> sources_;  ///< What `kept_` was made from, as a copy of a definition may have been changed
};

}  // namespace sandlot
