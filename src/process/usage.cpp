#include "process/usage.hpp"

#include <unistd.h>

#include <ctime>
#include <fstream>

namespace sandlot::process {

Usage own_usage() {
  timespec spent{};
  ::clock_gettime(CLOCK_PROCESS_CPUTIME_ID, &spent);
  Usage usage{std::chrono::seconds(spent.tv_sec) + Duration(spent.tv_nsec / 1000)};
  std::int64_t mapped_pages = 0;
  std::int64_t resident_pages = 0;
  if (std::ifstream("/proc/self/statm") >> mapped_pages >> resident_pages)
    usage.resident_bytes = resident_pages * ::sysconf(_SC_PAGESIZE);
  return usage;
}

}  // namespace sandlot::process
