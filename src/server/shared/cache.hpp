#pragma once

#include <atomic>
#include <cstddef>
#include <cstdint>
#include <map>
#include <memory>
#include <optional>
#include <shared_mutex>
#include <string>
#include <vector>

#include "server/shared/shared_world.hpp"
#include "server/worlds.hpp"

namespace sandlot::server::shared {

/// A replica's copy of a world, as its two parts.
struct Copy {
  Worlds::Handle hosted;
  std::shared_ptr<SharedWorld> shared;

  explicit operator bool() const { return hosted != nullptr; }
};

/// The copies that a replica keeps. Any may be dropped, as Redis has the world. Safe to use from several threads.
class Cache {
 public:
  Cache(std::size_t max_worlds, std::size_t max_bytes) : max_worlds_(max_worlds), max_bytes_(max_bytes) {}

  Copy find(std::string_view id) const;
  /// Returns the copy that is kept: an earlier one of the same world stays.
  Copy keep(Copy copy);
  Copy take(std::string_view id);
  std::vector<Copy> all() const;

  /// Whether it has grown enough past its limit to be trimmed at once.
  bool is_overfull() const;
  /// Drops those that have ended, and then those used longest ago until it is within its limits. A copy stays while
  /// it is in use, delivers, or owes Redis some upkeep.
  void trim();

 private:
  struct Slot {
    Copy copy;
    mutable std::atomic<std::uint64_t> last_use = 0;
  };

  const std::size_t max_worlds_;
  const std::size_t max_bytes_;
  mutable std::shared_mutex mutex_;
  std::map<std::string, Slot, std::less<>> slots_;
  mutable std::atomic<std::uint64_t> uses_ = 0;
};

}  // namespace sandlot::server::shared
