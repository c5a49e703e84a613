#include "base/splice.hpp"

#include <poll.h>
#include <sys/socket.h>

#include <array>
#include <cerrno>
#include <span>
#include <utility>
#include <vector>

namespace sandlot {
namespace {

constexpr std::size_t read_bytes = 64UL << 10U;
/// A side is not read while this much waits to be written, so that a slow reader holds back a fast writer.
constexpr std::size_t max_backlog_bytes = 256UL << 10U;
constexpr int half_closed_limit_ms = 30'000;

bool must_wait() { return errno == EAGAIN || errno == EINTR; }

struct Side {
  int socket;
  const SpliceFilter& filter;
  std::string& unsent;
  bool has_ended = false;  ///< Nothing more comes from it
  bool is_shut = false;    ///< Nothing more goes to it

  void read(std::span<char> space, Backlog& backlog) {
    const ssize_t count = ::recv(socket, space.data(), space.size(), MSG_DONTWAIT);
    if (count < 0 && must_wait()) return;
    has_ended = count <= 0 || !filter({space.data(), static_cast<std::size_t>(count)}, backlog);
    if (has_ended) filter({}, backlog);
  }

  void write(const Side& other) {
    if (!is_shut && !unsent.empty()) {
      const ssize_t count = ::send(socket, unsent.data(), unsent.size(), MSG_DONTWAIT | MSG_NOSIGNAL);
      if (count > 0) unsent.erase(0, static_cast<std::size_t>(count));
      if (count < 0 && !must_wait()) is_shut = true;
    }
    if (is_shut) {
      unsent.clear();
    } else if (other.has_ended && unsent.empty()) {
      ::shutdown(socket, SHUT_WR);
      is_shut = true;
    }
  }

  pollfd watch(const Side& other) const {
    const bool reads = !has_ended && other.unsent.size() < max_backlog_bytes;
    const auto events = static_cast<short>((reads ? POLLIN : 0) | (unsent.empty() ? 0 : POLLOUT));
    return {.fd = events != 0 ? socket : -1, .events = events};
  }
};

}  // namespace

bool pass_to_server(std::string_view bytes, Backlog& backlog) {
  backlog.for_server.append(bytes);
  return true;
}

bool pass_to_client(std::string_view bytes, Backlog& backlog) {
  backlog.for_client.append(bytes);
  return true;
}

void splice_sockets(int client, int server, SpliceTerms terms) {
  Side near{client, terms.from_client, terms.backlog.for_client};
  Side far{server, terms.from_server, terms.backlog.for_server};
  std::vector<char> space(read_bytes);
  while (true) {
    near.write(far);
    far.write(near);
    // A client that has gone for good takes no more, however much the server has to say.
    if (near.is_shut && far.is_shut && near.has_ended) return;
    std::array<pollfd, 3> watches{near.watch(far), far.watch(near), {.fd = terms.cancel_descriptor, .events = POLLIN}};
    const int ready =
        ::poll(watches.data(), watches.size(), near.has_ended || far.has_ended ? half_closed_limit_ms : -1);
    if (ready == 0 || (ready < 0 && errno != EINTR) || watches[2].revents != 0) return;
    const auto is_readable = [](const pollfd& each) {
      return (each.events & POLLIN) != 0 && (each.revents & ~POLLOUT) != 0;
    };
    if (is_readable(watches[0])) near.read(space, terms.backlog);
    if (is_readable(watches[1])) far.read(space, terms.backlog);
  }
}

}  // namespace sandlot
