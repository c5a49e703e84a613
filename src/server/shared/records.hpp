#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "server/proxy/border.hpp"
#include "server/shared/world_log.hpp"
#include "server/standing.hpp"
#include "world/entry_reader.hpp"

/// The records of a world's log, and what they add up to. Applying one runs no handler.
namespace sandlot::server::shared {

/// That an app is there to get one service's events. A number here is the position of the record that set it.
struct Listener {
  std::int64_t began = 0;
  Standing::Era era = 0;
  std::int64_t seq = 0;  ///< The world's last entry when it began

  std::int64_t target = 0;  ///< Of the three below; 0 if there is no URL
  std::string url;
  std::string authority;
  bool verifies_now = false;

  std::int64_t reconnect = 0;  ///< The last request to replace the sockets
};

using Listeners = std::map<std::string, Listener, std::less<>>;

struct LogState {
  Standing standing;
  Tip tip;
  Listeners listeners;  ///< By service
  std::vector<GivenAddress> addresses;
};

/// Waits are timed by Redis's clock, which all replicas have.
RetryWaits::Instant to_instant(Time time);

/// `next` descends from the standing's current world.
std::string entries_record(const Standing& standing, const World& next, const RetryWaits& waits);
std::string snapshot_record();
std::string reset_record(Standing::Mark to, Time now);
std::string listener_record(std::string_view service, const std::optional<Listener>& listener);
std::string addresses_record(const std::vector<GivenAddress>& addresses);

/// Leaves the tip to the caller. Throws Unavailable for a record that cannot be read.
void apply_record(LogState& state, const EntryReader& reader, std::string_view record);

/// JSON that stands for all records up to the tip. What resets have discarded is not in it.
std::string write_checkpoint(const LogState& state);
/// `state` is the world's at its birth.
LogState read_checkpoint(LogState state, const EntryReader& reader, const Value& checkpoint);

}  // namespace sandlot::server::shared
