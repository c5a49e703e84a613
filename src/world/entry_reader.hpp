#pragma once

#include <memory>

#include "base/result.hpp"
#include "world/world.hpp"

namespace sandlot {

/// Reads what `archive_entry` wrote, one entry at a time, for any world with a blueprint's services and script.
class EntryReader {
 public:
  /// The blueprint must outlive it.
  explicit EntryReader(const Blueprint& blueprint);

  /// The world after the entry, which must be its next. No handler runs.
  Result<World> replay(World world, const Value& archived) const;

 private:
  struct Parts;
  std::shared_ptr<const Parts> parts_;
};

}  // namespace sandlot
