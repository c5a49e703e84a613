#pragma once

#include <chrono>
#include <cstdint>
#include <functional>
#include <map>
#include <memory>
#include <optional>
#include <string>

#include "cli/world_client.hpp"
#include "server/worlds.hpp"
#include "value/mask.hpp"

namespace sandlot::cli {

/// Keeps a mirror of each of a server's worlds on another server. It reads only copies of them, so no call waits for
/// it.
class WorldReporter {
 public:
  /// `source` tells this server's worlds from those of others. The client and the mask must outlive this.
  WorldReporter(const ControlClient& team, const Mask& mask, std::string source)
      : team_(team), mask_(mask), source_(std::move(source)) {}

  /// Sends what has changed. What the other server refuses of one world goes to `refused`, and stops no other. Throws
  /// SystemFailure if that server is away; a later call then makes up for all that was missed.
  void report(const std::vector<server::Worlds::Handle>& worlds,
              const std::function<void(const std::string& id, const std::exception&)>& refused);

 private:
  using Clock = std::chrono::steady_clock;
  using Era = server::LiveWorld::Era;

  struct Mirror {
    std::weak_ptr<server::HostedWorld> source;
    std::string id;
    bool is_made = false;    ///< Of this source, and not known to be lost
    std::optional<Era> era;  ///< That its entries are of; nothing if they are not known
    std::int64_t sent = 0;   ///< Its last entry
    Clock::time_point confirmed;
    Clock::time_point next_attempt;
  };

  void update(const server::HostedWorld& world, Mirror& mirror, bool must_confirm) const;
  void create(const server::HostedWorld& world, Era era, Mirror& mirror) const;
  void send_entries(const World& now, bool resets, Mirror& mirror) const;
  void remove_ended(const std::vector<server::Worlds::Handle>& worlds);

  const ControlClient& team_;
  const Mask& mask_;
  std::string source_;
  std::map<std::string, Mirror> mirrors_;  ///< By the id of their source
};

}  // namespace sandlot::cli
