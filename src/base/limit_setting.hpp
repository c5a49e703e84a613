#pragma once

#include <cstddef>

namespace sandlot {

/// A limit that an environment variable may replace.
struct LimitSetting {
  const char* variable;
  std::size_t usual;

  /// Throws InvalidInput if the variable is set to anything but a positive whole number.
  std::size_t value() const;
};

/// Of one server.
inline constexpr LimitSetting max_connections{"SANDLOT_MAX_CONNECTIONS", 10'000};
/// Of requests that a server's clients have begun, and of replies that they have yet to read.
inline constexpr LimitSetting max_buffered_mib{"SANDLOT_MAX_BUFFERED_MIB", 1024};
/// That one agent, or any other command, has at once.
inline constexpr LimitSetting max_processes{"SANDLOT_MAX_PROCESSES", 2000};

}  // namespace sandlot
