#include "base/sockets.hpp"

#include <fcntl.h>
#include <sys/socket.h>

namespace sandlot {

#ifdef SOCK_CLOEXEC

int open_stream_socket(int family) { return ::socket(family, SOCK_STREAM | SOCK_CLOEXEC | SOCK_NONBLOCK, 0); }

int accept_connection(int listener) { return ::accept4(listener, nullptr, nullptr, SOCK_CLOEXEC); }

std::array<int, 2> open_socket_pair() {
  std::array<int, 2> ends{};
  return ::socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends.data()) == 0 ? ends : std::array{-1, -1};
}

#else

namespace {

/// As Asio would have prepared it.
int prepared(int socket, int flags) {
  if (socket < 0) return socket;
  const int on = 1;
  ::fcntl(socket, F_SETFD, FD_CLOEXEC);
  ::fcntl(socket, F_SETFL, flags);
  ::setsockopt(socket, SOL_SOCKET, SO_NOSIGPIPE, &on, sizeof on);
  return socket;
}

}  // namespace

int open_stream_socket(int family) { return prepared(::socket(family, SOCK_STREAM, 0), O_NONBLOCK); }

int accept_connection(int listener) { return prepared(::accept(listener, nullptr, nullptr), 0); }

std::array<int, 2> open_socket_pair() {
  std::array<int, 2> ends{};
  if (::socketpair(AF_UNIX, SOCK_STREAM, 0, ends.data()) != 0) return {-1, -1};
  return {prepared(ends[0], 0), prepared(ends[1], 0)};
}

#endif

}  // namespace sandlot
