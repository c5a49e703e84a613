#pragma once

#include <algorithm>
#include <optional>
#include <set>

#include "base/time.hpp"

namespace sandlot::process {

/// Signs that processes are at work. Of their TCP connections, those count that they opened to anyone but this process.
/// What the system does not let us see counts as no sign.
struct Exertion {
  bool is_running = false;  ///< A thread is on a core, or is waiting for one or for a disk
  /// The threads that sleep, or wait for a lock or a condition with a time limit. An event loop's timers do not show.
  std::set<int> sleepers;
  /// How long ago they last sent something after which nothing has come back.
  std::optional<Duration> unanswered_for;
  /// How long ago anything last passed either way.
  std::optional<Duration> silent_for;

  /// Takes in one connection, by how long ago it last sent and last received.
  void add_connection(Duration sent, Duration received, bool is_unanswered) {
    if (is_unanswered) unanswered_for = std::min(unanswered_for.value_or(sent), sent);
    silent_for = std::min({silent_for.value_or(sent), sent, received});
  }
};

/// Of the descendants of the process with this id.
Exertion exertion_below(int ancestor);

}  // namespace sandlot::process
