#pragma once

#include <sys/types.h>

#include <chrono>
#include <cstddef>

namespace sandlot::process {

/// Watches how many processes are below one. For use inside this folder.
class Census {
 public:
  static constexpr std::chrono::milliseconds interval{25};

  Census(pid_t ancestor, std::size_t limit) : ancestor_(ancestor), limit_(limit) {}

  /// Cheap enough to ask at any time: it counts only once the machine has made enough processes for it to be so.
  bool is_over_limit();
  std::size_t limit() const { return limit_; }

 private:
  pid_t ancestor_;
  std::size_t limit_;
  std::size_t count_ = 0;
  pid_t newest_at_count_ = ancestor_;
  std::chrono::steady_clock::time_point due_ = std::chrono::steady_clock::now() + interval;
};

}  // namespace sandlot::process
