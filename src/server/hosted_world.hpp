#pragma once

#include <atomic>
#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "server/live_world.hpp"
#include "server/site.hpp"

namespace sandlot::server {

class Courier;

/// A world that is being served, with its snapshots and its deliveries. Safe to use from several threads.
class HostedWorld {
 public:
  /// `seeded` is the world before its first entry. `live` has the start, where serving begins.
  HostedWorld(std::shared_ptr<const Identity> identity, std::string project, World seeded,
              std::shared_ptr<LiveWorld> live, std::vector<std::shared_ptr<Courier>> couriers);

  const Identity& identity() const { return *identity_; }
  const std::string& project() const { return project_; }
  const Blueprint& blueprint() const { return start_.blueprint(); }
  const World& seeded() const { return seeded_; }
  const World& start() const { return start_; }
  World current() const { return live_->current(); }
  const LiveWorld& live() const { return *live_; }

  /// One for each service that sends anything.
  const std::vector<std::shared_ptr<Courier>>& couriers() const { return couriers_; }
  /// Null if that service sends nothing.
  Courier* find_courier(std::string_view service) const;

  /// These are `LiveWorld`'s, after each of which the couriers catch up.
  std::optional<Outcome> perform(Call& call);
  StepOutcome apply(const std::function<StepOutcome(const World&)>& step);
  [[nodiscard]] World reset(Standing::Mark to);
  World close();
  void share_addresses() { live_->share_addresses(); }
  /// Has the couriers catch up.
  void deliver();

  /// Returns the snapshot's id.
  std::string take_snapshot();
  std::optional<World> find_snapshot(std::string_view id) const;

  void note_use() { is_used_.store(true, std::memory_order_relaxed); }
  /// Whether it has been used since this was last asked, or has a socket open.
  bool take_use();

 private:
  const std::shared_ptr<const Identity> identity_;
  const std::string project_;
  const World seeded_;
  const World start_;
  const std::shared_ptr<LiveWorld> live_;
  const std::vector<std::shared_ptr<Courier>> couriers_;
  std::atomic<bool> is_used_ = true;
};

}  // namespace sandlot::server
