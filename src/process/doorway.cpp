#include "process/doorway.hpp"

#ifdef __linux__

#include <fcntl.h>
#include <fmt/core.h>
#include <netinet/in.h>
#include <netinet/tcp.h>
#include <poll.h>
#include <sys/prctl.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

#include <array>
#include <atomic>
#include <cerrno>
#include <csignal>
#include <cstdio>
#include <string_view>
#include <system_error>
#include <thread>

#include "base/splice.hpp"
#include "base/text.hpp"
#include "process/descendants.hpp"
#include "process/descriptor.hpp"
#include "process/lineage.hpp"
#include "process/parcel.hpp"

// A socket belongs to the network in which it was made, whoever holds it. So each side makes listeners and hands them
// to the other, which accepts their connections and makes its own to the same port.
//
//     PROGRAM --outer-door OUTWARD INWARD bwrap … -- PROGRAM --inner-door OUTWARD INWARD COMMAND…
//
// Both doors are this program, and take over before main() as the supervisor does.
namespace sandlot::process {
namespace {

using namespace std::chrono_literals;
using Ports = std::vector<std::uint16_t>;

constexpr const char* outer_word = "--outer-door";
constexpr const char* inner_word = "--inner-door";
/// The inner door's end of a pair of sockets. The supervisor leaves a command no descriptor above its streams.
constexpr int hatch_descriptor = 3;
constexpr Duration listening_interval = 5ms;
/// How long the servers get to take in what a command that has ended sent them.
constexpr Duration draining_limit = 1s;

std::string spell(const Ports& ports) {
  std::string text;
  for (const std::uint16_t port : ports) text += fmt::format("{},", port);
  return text;
}

Ports read_ports(std::string_view text) {
  Ports ports;
  for (const std::string_view word : split(text, ',')) {
    if (const auto number = parse_decimal(word)) ports.push_back(static_cast<std::uint16_t>(*number));
  }
  return ports;
}

[[noreturn]] void give_up(std::string_view what) {
  fmt::print(stderr, "{}{}: {}\n", sandbox_complaint, what, std::system_category().message(errno));
  ::_exit(1);
}

[[noreturn]] void become(char** words) {
  sigset_t none{};
  ::pthread_sigmask(SIG_SETMASK, &none, nullptr);
  ::execvp(words[0], words);
  give_up(fmt::format("cannot start \"{}\"", printable(words[0])));
}

/// `action` is `bind` or `connect`. None if that fails.
Descriptor socket_at(std::uint16_t port, decltype(&::connect) action) {
  const sockaddr_in address{.sin_family = AF_INET, .sin_port = htons(port), .sin_addr = {htonl(INADDR_LOOPBACK)}};
  Descriptor socket(::socket(AF_INET, SOCK_STREAM | SOCK_CLOEXEC, 0));
  const int on = 1;
  ::setsockopt(socket.get(), SOL_SOCKET, SO_REUSEADDR, &on, sizeof on);
  // The connections that a listener accepts inherit this.
  ::setsockopt(socket.get(), IPPROTO_TCP, TCP_NODELAY, &on, sizeof on);
  if (action(socket.get(), reinterpret_cast<const sockaddr*>(&address), sizeof address) != 0) return {};
  return socket;
}

Descriptor bound_to(std::uint16_t port) {
  Descriptor socket = socket_at(port, ::bind);
  if (!socket) give_up(fmt::format("cannot listen on port {}", port));
  return socket;
}

void hand_over(int hatch, const Descriptor& socket) {
  if (!send_parcel(hatch, std::array{socket.get()})) give_up("cannot pass a socket");
}

/// Carries each connection that a listener from the other side gets to the same port on this side.
struct Door {
  Descriptor listener;
  std::uint16_t port = 0;
  std::atomic<int> visitors = 0;  ///< One more while it is letting any in

  void admit_waiting() {
    ++visitors;
    while (Descriptor client{::accept4(listener.get(), nullptr, nullptr, SOCK_CLOEXEC)}) {
      ++visitors;
      std::thread([this, near = std::move(client)] {
        if (const Descriptor far = socket_at(port, ::connect)) splice_sockets(near.get(), far.get());
        --visitors;
      }).detach();
    }
    --visitors;
  }

  [[noreturn]] void keep() {
    for (pollfd watch{.fd = listener.get(), .events = POLLIN};; admit_waiting()) ::poll(&watch, 1, -1);
  }
};

void start_listening(const Descriptor& socket) {
  ::fcntl(socket.get(), F_SETFL, O_NONBLOCK);
  if (::listen(socket.get(), SOMAXCONN) != 0) give_up("cannot listen");
}

std::vector<Door> receive_doors(int hatch, const Ports& ports) {
  std::vector<Door> doors(ports.size());
  for (std::size_t at = 0; at < ports.size(); ++at) {
    if (auto parcel = receive_parcel(hatch); !parcel.empty()) doors[at].listener = std::move(parcel.front());
    doors[at].port = ports[at];
  }
  return doors;
}

/// In a process that is no child of the command's. Until the command listens, nothing seems to from outside either.
void keep_aside(Door& door) {
  const pid_t middle = ::fork();
  if (middle < 0) give_up("cannot fork");
  if (middle > 0) {
    ::waitpid(middle, nullptr, 0);
    return;
  }
  if (::fork() != 0) ::_exit(0);
  while (!socket_at(door.port, ::connect)) std::this_thread::sleep_for(listening_interval);
  start_listening(door.listener);
  door.keep();
}

[[noreturn]] void be_inner_door(const Doorways& doorways, char** command) {
  for (const std::uint16_t port : doorways.outward) {
    const Descriptor listener = bound_to(port);
    start_listening(listener);
    hand_over(hatch_descriptor, listener);
  }
  std::vector<Door> doors = receive_doors(hatch_descriptor, doorways.inward);
  ::close(hatch_descriptor);
  for (Door& door : doors) keep_aside(door);
  become(command);
}

pid_t start_sandbox(char** words, const Descriptor& hatch) {
  const pid_t child = ::fork();
  if (child < 0) give_up("cannot fork");
  if (child > 0) return child;
  ::setsid();
  ::dup2(hatch.get(), hatch_descriptor);
  ::fcntl(hatch_descriptor, F_SETFD, 0);
  become(words);
}

/// The sandbox's exit status, once nothing is left in it. After a SIGTERM its processes have their usual time to end.
int await_sandbox(pid_t sandbox) {
  int status = 0;
  ::waitpid(sandbox, &status, 0);
  sigset_t pending{};
  ::sigpending(&pending);
  const bool is_stopping = WIFSIGNALED(status) || ::sigismember(&pending, SIGTERM) == 1;
  if (!is_stopping) kill_children();
  while (::wait(nullptr) > 0) {
  }
  return WIFEXITED(status) ? WEXITSTATUS(status) : 128 + WTERMSIG(status);
}

[[noreturn]] void be_outer_door(const Doorways& doorways, char** sandbox_command) {
  sigset_t termination{};
  ::sigaddset(&termination, SIGTERM);
  ::pthread_sigmask(SIG_BLOCK, &termination, nullptr);
  std::array<int, 2> ends{};
  if (::prctl(PR_SET_CHILD_SUBREAPER, 1) != 0 ||
      ::socketpair(AF_UNIX, SOCK_SEQPACKET | SOCK_CLOEXEC, 0, ends.data()) != 0)
    give_up("cannot start");
  for (const std::uint16_t port : doorways.inward) hand_over(ends[0], bound_to(port));
  const pid_t sandbox = start_sandbox(sandbox_command, Descriptor(ends[1]));
  std::vector<Door> doors = receive_doors(ends[0], doorways.outward);
  for (Door& door : doors) std::thread([&door] { door.keep(); }).detach();

  const int status = await_sandbox(sandbox);
  const auto deadline = std::chrono::steady_clock::now() + draining_limit;
  for (Door& door : doors) {
    door.admit_waiting();
    while (door.visitors > 0 && std::chrono::steady_clock::now() < deadline) std::this_thread::sleep_for(200us);
  }
  ::_exit(status);
}

[[gnu::constructor(101)]] void be_door_if_asked(int argc, char** argv) {
  if (argc < 5) return;
  const std::string_view word = argv[1];
  if (word == outer_word) be_outer_door({read_ports(argv[2]), read_ports(argv[3])}, argv + 4);
  if (word == inner_word) be_inner_door({read_ports(argv[2]), read_ports(argv[3])}, argv + 4);
}

}  // namespace

Command isolated_but_for(const Doorways& doorways, const Bubblewrap& bubblewrap, Sandbox sandbox, Command command) {
  const std::filesystem::path program = own_program();
  const auto behind = [&](const char* door, Command inner) {
    inner.argv.insert(inner.argv.begin(), {program.string(), door, spell(doorways.outward), spell(doorways.inward)});
    return inner;
  };
  sandbox.read_only.push_back({program});
  return behind(outer_word, isolated(bubblewrap, sandbox, behind(inner_word, std::move(command))));
}

}  // namespace sandlot::process

#endif
