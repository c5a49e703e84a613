#include "process/port.hpp"

#include <fmt/core.h>
#include <netinet/in.h>
#include <sys/socket.h>
#include <sys/un.h>

#include <algorithm>
#include <cerrno>
#include <system_error>

#include "base/diagnostic.hpp"
#include "base/hash.hpp"
#include "base/sockets.hpp"

namespace sandlot::process {
namespace {

constexpr unsigned first_port = 20'000;
constexpr unsigned port_count = 10'000;

/// None if the address is taken.
Descriptor bound(Descriptor socket, const auto& address) {
  if (socket && ::bind(socket.get(), reinterpret_cast<const sockaddr*>(&address), sizeof address) == 0) return socket;
  if (errno == EADDRINUSE) return {};
  throw SystemFailure("cannot find a free port: " + std::system_category().message(errno));
}

sockaddr_in address_of(std::uint16_t port) { return {.sin_family = AF_INET, .sin_port = htons(port)}; }

/// Holding the port itself would keep the command from it, so a name stands for it. An abstract socket's name is shared
/// as widely as ports are, and is freed however this process ends.
Descriptor claim(std::uint16_t port) {
#ifdef __linux__
  sockaddr_un address{.sun_family = AF_UNIX};
  std::ranges::copy(fmt::format("sandlot-port-{}", port), &address.sun_path[1]);
  return bound(Descriptor(open_stream_socket(AF_UNIX)), address);
#else
  // There are no abstract sockets here, so the UDP port of that number stands for it.
  return bound(Descriptor(::socket(AF_INET, SOCK_DGRAM, 0)), address_of(port));
#endif
}

bool is_free(std::uint16_t port) {
  return static_cast<bool>(bound(Descriptor(open_stream_socket(AF_INET)), address_of(port)));
}

}  // namespace

ReservedPort::ReservedPort() {
  const std::uint64_t offset = stable_hash(random_bytes(4)) % port_count;
  for (unsigned tried = 0; tried < port_count; ++tried) {
    number_ = static_cast<std::uint16_t>(first_port + (offset + tried) % port_count);
    claim_ = claim(number_);
    if (claim_ && is_free(number_)) return;
  }
  throw SystemFailure(fmt::format("no port from {} to {} is free", first_port, first_port + port_count - 1));
}

}  // namespace sandlot::process
