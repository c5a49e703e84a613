#pragma once

#include <cstdint>
#include <vector>

#include "process/isolation.hpp"

namespace sandlot::process {

/// The ports of 127.0.0.1 that cross the wall of a sandbox without a network.
struct Doorways {
  std::vector<std::uint16_t> outward;  ///< The command reaches what listens there outside
  std::vector<std::uint16_t> inward;   ///< Once the command listens there, it can be reached from outside
};

/// As `isolated`, and through `isolated_outcome` likewise. The sandbox must show the libraries that this program needs,
/// as it runs on both sides of the wall. What the command sent outward before it ended has arrived when `run` returns.
/// Throws SystemFailure.
Command isolated_but_for(const Doorways& doorways, const Bubblewrap& bubblewrap, Sandbox sandbox, Command command);

}  // namespace sandlot::process
