#include "process/cores.hpp"

#include <sched.h>

#include <algorithm>
#include <thread>

namespace sandlot::process {

unsigned usable_cores() {
#ifdef __linux__
  cpu_set_t allowed{};
  if (::sched_getaffinity(0, sizeof allowed, &allowed) == 0) return static_cast<unsigned>(CPU_COUNT(&allowed));
  // The machine has more cores than the set can hold.
#endif
  return std::max(1U, std::thread::hardware_concurrency());
}

}  // namespace sandlot::process
