#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "server/hosted_world.hpp"

namespace sandlot::server {

/// Zero is no limit.
struct WorldLimits {
  std::size_t worlds = 0;  ///< Of one project
  Duration idle{};         ///< After which a world that has no name ends
};

struct NewWorld {
  std::string id;
  std::string project;
  World seeded;  ///< Before its first entry
  World start;   ///< Where serving begins
  bool expires = true;
  bool delivers = true;      ///< If not, it has no couriers
  bool is_restored = false;  ///< It was there before a restart, so no quota keeps it out
};

struct WorldSummary {
  std::string id;
  Time now;
  std::int64_t seed = 0;
  std::vector<std::string> services;
  std::int64_t calls = 0;
};

struct Usage {
  std::size_t worlds = 0;
  std::size_t bytes = 0;
};

/// A server's worlds by id: in its memory, or in a store that replicas share. Safe to use from several threads; each
/// world has a lock of its own. Whatever must ask a store may throw Unavailable.
class Worlds {
 public:
  using Handle = std::shared_ptr<HostedWorld>;

  Worlds() = default;
  virtual ~Worlds() = default;
  Worlds(const Worlds&) = delete;
  Worlds& operator=(const Worlds&) = delete;

  /// Null if the id is taken. Throws a Problem if the project may have no more.
  virtual Handle add(NewWorld world) = 0;
  /// With all that any replica has acknowledged. Null if there is no such world.
  virtual Handle find(std::string_view id) const = 0;
  /// For `HostedWorld::perform` alone, which catches up by itself.
  virtual Handle find_for_call(std::string_view id) const { return find(id); }
  /// Null unless this process held it.
  virtual Handle remove(std::string_view id) = 0;
  /// Those that have just passed the idle limit, for the caller to close. None where the store ends them itself.
  virtual std::vector<Handle> remove_idle() { return {}; }

  /// Those that this process holds, in the order of their ids. If they are shared, there may be more and newer.
  virtual std::vector<Handle> all() const = 0;
  virtual bool are_shared() const { return false; }
  /// In the order of their ids.
  virtual std::vector<WorldSummary> list(std::string_view project) const = 0;
  virtual Usage usage(std::string_view project) const = 0;
  /// The project's requests in this second on all replicas, with this one. Nothing unless the worlds are shared.
  virtual std::optional<std::int64_t> count_request(std::string_view /*project*/) const { return {}; }

  virtual void ping() const {}
  /// The world's agent was refused because the store was away. Its journal will say so once the store is back.
  virtual void note_outage(std::string_view /*id*/) const {}
  /// Like `find`. If the store has only just come back, it first waits for the replicas to enter their notes.
  virtual Handle find_with_notes(std::string_view id) const { return find(id); }

  /// Must come before the server that carries the worlds' sockets is destroyed.
  virtual void stop_deliveries() = 0;
};

[[noreturn]] void refuse_another_world(std::string_view project, std::size_t limit);

}  // namespace sandlot::server
