#pragma once

#include <memory>

#include "server/shared/options.hpp"
#include "server/worlds.hpp"

namespace sandlot::server {

/// The worlds in a Redis, of which this replica keeps those that it has served last in memory. Redis need not be there
/// yet. The site must outlive the result. Throws InvalidInput.
std::unique_ptr<Worlds> share_worlds(const Site& site, const WorldLimits& limits, const RedisOptions& options);

}  // namespace sandlot::server
