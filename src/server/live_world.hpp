#pragma once

#include <chrono>
#include <condition_variable>
#include <cstdint>
#include <functional>
#include <mutex>
#include <optional>
#include <vector>

#include "server/standing.hpp"
#include "world/step.hpp"

namespace sandlot::server {

/// The one place where a served world's current value changes. Safe to use from several threads.
///
/// This one lives in memory. Of one that replicas share, each change may throw Unavailable.
class LiveWorld {
 public:
  using Era = Standing::Era;

  struct Moment {
    World world;
    World origin;  ///< How the era began
    Era era = 0;
  };

  explicit LiveWorld(const World& start);
  virtual ~LiveWorld() = default;
  LiveWorld(const LiveWorld&) = delete;
  LiveWorld& operator=(const LiveWorld&) = delete;

  World current() const;
  Moment moment() const;
  std::size_t bytes() const;
  std::optional<World> find_mark(Standing::Mark mark) const;

  /// Fills in `Call::waited`. Nothing once the world is closed, or `era` is over.
  virtual std::optional<Outcome> perform(Call& call, std::optional<Era> era);
  /// Keeps the world that `step` makes of the current one. No call comes between. If it throws, nothing changes.
  /// It may be run again, on a later world, and only its last outcome counts.
  virtual StepOutcome apply(const std::function<StepOutcome(const World&)>& step);
  /// Likewise, unless the world is closed or full, or `era` is over.
  virtual void amend(Era era, const std::function<World(World)>& change);

  /// Tells other replicas, if there are any, of the addresses that the proxy has given out.
  virtual void share_addresses() {}

  virtual Standing::Mark take_snapshot();
  /// Returns the world that was replaced, which may be slow to free.
  [[nodiscard]] virtual World reset(Standing::Mark to);
  /// Takes no more calls, and returns the world with all that it took.
  World close();
  bool is_closed() const;

  /// From the moment returned, the service's events count against `duplicate` faults, as an app is there to get them.
  Moment start_counting(const Service& service);
  void stop_counting(const Service& service);

  /// Grows with each change, and with each `touch`.
  std::uint64_t revision() const;
  void touch();
  void await_change(std::uint64_t seen, std::chrono::steady_clock::time_point deadline) const;

 protected:
  /// Needs the lock.
  void announce();

  mutable std::mutex mutex_;
  Standing standing_;

 private:
  void keep(const World& next);

  mutable std::condition_variable changed_;
  std::vector<const Service*> counted_;
  std::uint64_t revision_ = 0;
  bool closed_ = false;
};

}  // namespace sandlot::server
