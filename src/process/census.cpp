#include "process/census.hpp"

#include <utility>

#include "base/files.hpp"
#include "base/text.hpp"
#include "process/descendants.hpp"

namespace sandlot::process {
namespace {

/// The id that Linux gave out last; 0 where that is not known.
pid_t newest_process() {
  const std::string load = read_file("/proc/loadavg", 256).value_or("");
  return static_cast<pid_t>(parse_decimal(trim(load.substr(load.rfind(' ') + 1))).value_or(0));
}

}  // namespace

bool Census::is_over_limit() {
  const auto now = std::chrono::steady_clock::now();
  if (now < due_) return false;
  const pid_t newest = newest_process();
  due_ = now + (newest == 0 ? 10 * interval : interval);
  // Ids rise until they start over.
  const pid_t made = newest - newest_at_count_;
  if (newest != 0 && made >= 0 && std::cmp_less_equal(made, limit_ - count_)) return false;
  newest_at_count_ = newest;
  count_ = descendants_of(ancestor_).size();
  return count_ > limit_;
}

}  // namespace sandlot::process
