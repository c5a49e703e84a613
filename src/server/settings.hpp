#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "base/time.hpp"
#include "server/log.hpp"

namespace sandlot::server {

/// What the operator of a standing server chooses. An empty text is a setting that was not given.
struct Settings {
  bool is_team = false;
  std::string database_url;  ///< PostgreSQL's. It may hold a password
  std::string redis_url;     ///< Likewise
  std::string public_url;    ///< "https://sandlot.example.com": a scheme and an authority, and no more

  std::optional<std::chrono::days> history_retention;

  std::string redis_ca_file;
  std::optional<std::size_t> redis_cache_worlds;
  std::optional<std::size_t> redis_cache_bytes;

  bool is_shared = false;  ///< With --team, or if others can reach it
  std::string next_secret;
  std::vector<std::string> previous_secrets;  ///< The oldest comes last
  // Of these, zero is no limit.
  Duration token_lifetime{};
  Duration world_idle{};
  std::size_t quota_worlds = 0;
  std::size_t quota_bytes = 0;
  std::int64_t quota_rate = 0;

  LogLevel log_level = LogLevel::off;
  Duration drain_delay{};    ///< How long a server that is to stop stays open, while it tells that it is not ready
  Duration drain_timeout{};  ///< How long it then waits for the requests that are under way
};

}  // namespace sandlot::server
