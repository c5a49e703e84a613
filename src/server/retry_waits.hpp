#pragma once

#include <chrono>
#include <map>
#include <string>
#include <utility>

#include "world/pipeline.hpp"

namespace sandlot::server {

/// The real time that callers spend waiting out one world's rate limits. The world only ever learns that a wait is
/// over or that it is not, so its journal does not depend on how long exactly anyone slept.
class RetryWaits {
 public:
  using Instant = std::chrono::steady_clock::time_point;

  /// A client's timer may wake this much too soon.
  static constexpr Duration tolerance = std::chrono::milliseconds{5};

  struct Wait {
    Instant since;
    Duration length;

    bool operator==(const Wait&) const = default;
  };
  /// By the key of the world's own record of the limit.
  using Waits = std::map<std::string, Wait, std::less<>>;

  explicit RetryWaits(Waits waits) : waits_(std::move(waits)) {}
  /// For a world that is reset or forked: what is left of each limit in force has to be waited out from `now`.
  RetryWaits(const World& world, Instant now);

  /// What the call should carry as `Call::waited`.
  Duration waited(const Call& call, Instant now) const;

  /// Starts a wait if the call met a new limit, and ends one if it got past its old one.
  void note(const Call& call, const Outcome& outcome, Instant now);

  const Waits& all() const { return waits_; }

 private:
  Waits waits_;
};

}  // namespace sandlot::server
