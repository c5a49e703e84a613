#pragma once

#include <chrono>
#include <map>
#include <shared_mutex>

#include "net/dispatcher.hpp"
#include "server/worlds.hpp"

namespace sandlot::server {

/// Worlds that last no longer than this process.
class MemoryWorlds final : public Worlds {
 public:
  /// The site must outlive it.
  explicit MemoryWorlds(const Site& site, WorldLimits limits = {}) : site_(site), limits_(limits) {}

  Handle add(NewWorld world) override;
  Handle find(std::string_view id) const override;
  Handle remove(std::string_view id) override;
  /// A use counts from the next call of this, so a world may end that much late, and never early.
  std::vector<Handle> remove_idle() override;

  std::vector<Handle> all() const override;
  std::vector<WorldSummary> list(std::string_view project) const override;
  Usage usage(std::string_view project) const override;

  void stop_deliveries() override { dispatcher_.stop(); }

 private:
  struct Held {
    Handle world;
    bool expires = true;
    std::chrono::steady_clock::time_point last_use;
  };
  using ById = std::map<std::string, Held, std::less<>>;

  /// Needs the lock.
  Handle take(ById::iterator held);

  const Site& site_;
  const WorldLimits limits_;
  mutable std::shared_mutex mutex_;
  ById by_id_;
  std::map<std::string, std::size_t> counts_;  ///< By project
  net::Dispatcher dispatcher_;
};

}  // namespace sandlot::server
