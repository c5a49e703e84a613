#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "value/mask.hpp"
#include "value/value.hpp"

/// A server's log: one JSON object a line, on standard error.
namespace sandlot::server {

enum class LogLevel : std::uint8_t { off, error, warn, info };

/// In the order of the levels.
const std::vector<std::string>& log_level_names();

/// While it lives, what is logged at its level or a graver one is written. At most one may live at a time, and it must
/// outlive every thread that logs. A reader that stalls holds nothing up: lines are dropped instead, and counted.
class Log {
 public:
  Log(LogLevel level, Mask mask);
  /// Gives the last lines a moment to be read.
  ~Log();
  Log(const Log&) = delete;
  Log& operator=(const Log&) = delete;
};

bool is_logged(LogLevel level);

/// `{time, level, event, ...fields}`, with secrets masked. Safe to call from any thread.
void log_event(LogLevel level, std::string_view event, const std::vector<Member>& fields = {});

/// For members that are JSON already, each after a comma, and that hold nothing that a client or an operator wrote.
void log_members(LogLevel level, std::string_view event, std::string_view members);

std::uint64_t dropped_log_lines();

}  // namespace sandlot::server
