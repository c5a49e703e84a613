#pragma once

#include <cstddef>
#include <string>

namespace sandlot::server {

/// How a replica reaches the Redis that holds the worlds.
struct RedisOptions {
  std::string url;      ///< Empty if worlds live in memory. It may hold a password.
  std::string ca_file;  ///< The certificates that rediss:// trusts; empty for the system's
  /// What a replica keeps in memory of the worlds that it has served.
  std::size_t cached_worlds = 10'000;
  std::size_t cached_bytes = std::size_t{1} << 30U;
};

}  // namespace sandlot::server
