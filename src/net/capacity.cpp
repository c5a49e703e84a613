#include "net/capacity.hpp"

#include <fmt/core.h>
#include <sys/resource.h>

#include <algorithm>
#include <limits>

#include "base/limit_setting.hpp"

namespace sandlot::net {

Capacity find_capacity() {
  const std::size_t connections = max_connections.value();
  // The other half is for WebSockets, tunnels, deliveries, files and agents' pipes.
  const rlim_t wanted = 2 * std::max(connections, max_connections.usual);
  rlimit allowed{};
  ::getrlimit(RLIMIT_NOFILE, &allowed);
  const rlimit raised{.rlim_cur = std::min(wanted, allowed.rlim_max), .rlim_max = allowed.rlim_max};
  if (raised.rlim_cur > allowed.rlim_cur && ::setrlimit(RLIMIT_NOFILE, &raised) == 0) allowed = raised;
  const auto descriptors = static_cast<int>(std::min<rlim_t>(allowed.rlim_cur, std::numeric_limits<int>::max()));
  return {.connections = std::min(connections, static_cast<std::size_t>(descriptors / 2)),
          .buffered_bytes = max_buffered_mib.value() << 20U,
          .descriptor_ceiling = descriptors - (descriptors / 8)};
}

WireReply no_room(const Capacity& capacity) {
  return to_wire(
      {.status = 503,
       .headers = {{"Content-Type", "text/plain; charset=utf-8"}, {"Retry-After", "1"}},
       .body = fmt::format("Sandlot has no room for another connection: it takes {}, as {} and `ulimit -n` allow\n",
                           capacity.connections, max_connections.variable)},
      {});
}

}  // namespace sandlot::net
