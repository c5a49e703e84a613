#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "server/retry_waits.hpp"

namespace sandlot::server {

/// All that has become of a served world since its start.
struct Standing {
  /// Counts resets. What began in one era must not change the world in the next.
  using Era = std::uint64_t;
  /// A place in `marks`.
  using Mark = std::size_t;

  Standing(const World& start, RetryWaits::Instant now) : marks{start}, current(start), waits(start, now) {}

  Mark take_snapshot();
  /// Returns the world that was replaced, which may be slow to free.
  World reset(Mark to, RetryWaits::Instant now);
  /// `World::bytes` of the current world, and of what only snapshots still hold.
  std::size_t bytes() const;

  std::vector<World> marks;  ///< The start, and then each snapshot
  World current;
  RetryWaits waits;
  Era era = 0;
  Mark origin = 0;                 ///< How the era began
  Mark latest = 0;                 ///< The era's last snapshot, or else its origin
  std::size_t snapshot_bytes = 0;  ///< What the snapshots hold beyond the start
};

std::string snapshot_id(Standing::Mark mark);
/// Nothing if the text has not the form of a snapshot's id.
std::optional<Standing::Mark> parse_snapshot_id(std::string_view id);

}  // namespace sandlot::server
