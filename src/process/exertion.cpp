#include "process/exertion.hpp"

#ifdef __linux__

#include <fmt/core.h>
#include <linux/inet_diag.h>
#include <linux/netlink.h>
#include <linux/rtnetlink.h>
#include <linux/sock_diag.h>
#include <linux/tcp.h>
#include <netinet/in.h>
#include <sys/socket.h>
#include <sys/stat.h>
#include <sys/syscall.h>

#include <algorithm>
#include <array>
#include <cstring>
#include <filesystem>
#include <fstream>
#include <set>
#include <sstream>
#include <string>
#include <string_view>
#include <vector>

#include "process/descendants.hpp"
#include "process/descriptor.hpp"
#include "process/system.hpp"

namespace sandlot::process {
namespace {

namespace fs = std::filesystem;
using std::chrono::milliseconds;
using Inodes = std::set<ino_t>;

// The kernel's numbers. The C library's header for them clashes with the one that has the whole of `tcp_info`.
constexpr unsigned established = 1;
constexpr unsigned connecting = 2;
constexpr unsigned listening = 10;

struct TcpSocket {
  inet_diag_msg identity{};
  tcp_info traffic{};
};

void for_each_file(const fs::path& folder, auto&& visit) {
  std::error_code error;
  for (fs::directory_iterator at(folder, error); !error && at != fs::directory_iterator(); at.increment(error)) {
    visit(at->path());
  }
}

void add_sockets_of(pid_t id, Inodes& inodes) {
  for_each_file(fmt::format("/proc/{}/fd", id), [&](const fs::path& descriptor) {
    struct stat file{};
    if (::stat(descriptor.c_str(), &file) == 0 && S_ISSOCK(file.st_mode)) inodes.insert(file.st_ino);
  });
}

/// `call` is a thread's `syscall` file: the number of the system call that it is in, and the arguments.
bool is_sleep(const std::string& call) {
  std::istringstream words(call);
  long number = -1;
  std::array<unsigned long, 4> arguments{};
  words >> number >> std::hex;
  for (unsigned long& argument : arguments) words >> argument;
  if (!words) return false;
  if (number == SYS_futex) return arguments[3] != 0;
  // Python before 3.11 sleeps by selecting from no descriptors.
  return number == SYS_nanosleep || number == SYS_clock_nanosleep || (number == SYS_pselect6 && arguments[0] == 0);
}

void add_threads_of(pid_t id, Exertion& exertion) {
  for_each_file(fmt::format("/proc/{}/task", id), [&](const fs::path& thread) {
    const char state = read_stat(thread / "stat").state;
    std::string call;
    if (state == 'S') std::getline(std::ifstream(thread / "syscall"), call);
    if (state == 'R' || state == 'D' || call == "running") exertion.is_running = true;
    if (is_sleep(call)) exertion.sleepers.insert(std::stoi(thread.filename()));
  });
}

/// As much of one as the bytes hold, as older kernels send less.
template <typename Record>
Record read_record(std::string_view bytes) {
  Record record{};
  std::memcpy(&record, bytes.data(), std::min(sizeof record, bytes.size()));
  return record;
}

/// Netlink pads every part to four bytes.
std::string_view skip(std::string_view bytes, std::size_t length) {
  return bytes.substr(std::min(bytes.size(), (length + 3) / 4 * 4));
}

TcpSocket read_socket(std::string_view message) {
  TcpSocket socket{read_record<inet_diag_msg>(message)};
  for (auto rest = skip(message, sizeof socket.identity); !rest.empty();) {
    const auto attribute = read_record<rtattr>(rest);
    if (attribute.rta_len < sizeof attribute) break;
    if (attribute.rta_type == INET_DIAG_INFO)
      socket.traffic = read_record<tcp_info>(skip(rest.substr(0, attribute.rta_len), sizeof attribute));
    rest = skip(rest, attribute.rta_len);
  }
  return socket;
}

/// Asks the kernel as `ss` does.
void list_sockets(std::uint8_t family, std::vector<TcpSocket>& sockets) {
  struct Request {
    nlmsghdr header;
    inet_diag_req_v2 body;
  };
  const Request request{
      {.nlmsg_len = sizeof(Request), .nlmsg_type = SOCK_DIAG_BY_FAMILY, .nlmsg_flags = NLM_F_REQUEST | NLM_F_DUMP},
      {.sdiag_family = family,
       .sdiag_protocol = IPPROTO_TCP,
       .idiag_ext = 1U << (INET_DIAG_INFO - 1U),
       .idiag_states = 1U << established | 1U << connecting | 1U << listening}};
  const Descriptor link(::socket(AF_NETLINK, SOCK_DGRAM | SOCK_CLOEXEC, NETLINK_SOCK_DIAG));
  if (::send(link.get(), &request, sizeof request, 0) < 0) return;
  std::vector<char> buffer(64UL << 10U);
  for (ssize_t count = 0; (count = ::recv(link.get(), buffer.data(), buffer.size(), MSG_DONTWAIT)) > 0;) {
    for (std::string_view rest(buffer.data(), static_cast<std::size_t>(count)); !rest.empty();) {
      const auto header = read_record<nlmsghdr>(rest);
      if (header.nlmsg_type != SOCK_DIAG_BY_FAMILY || header.nlmsg_len < sizeof header) return;
      sockets.push_back(read_socket(skip(rest.substr(0, header.nlmsg_len), sizeof header)));
      rest = skip(rest, header.nlmsg_len);
    }
  }
}

void add_connections(const Inodes& theirs, Exertion& exertion) {
  std::vector<TcpSocket> sockets;
  list_sockets(AF_INET, sockets);
  list_sockets(AF_INET6, sockets);
  Inodes ours;
  add_sockets_of(::getpid(), ours);
  std::set<std::uint16_t> our_ports;
  std::set<std::uint16_t> their_ports;
  for (const auto& [identity, traffic] : sockets) {
    if (identity.idiag_state != listening) continue;
    if (ours.contains(identity.idiag_inode)) our_ports.insert(identity.id.idiag_sport);
    if (theirs.contains(identity.idiag_inode)) their_ports.insert(identity.id.idiag_sport);
  }
  for (const auto& [identity, traffic] : sockets) {
    if (!theirs.contains(identity.idiag_inode) || their_ports.contains(identity.id.idiag_sport) ||
        our_ports.contains(identity.id.idiag_dport)) {
      continue;
    }
    const milliseconds sent(identity.idiag_state == connecting ? 0 : traffic.tcpi_last_data_sent);
    const milliseconds received(traffic.tcpi_last_data_recv);
    // The opening of a connection counts as one acknowledged byte.
    const bool never_answered = traffic.tcpi_bytes_received == 0 && traffic.tcpi_bytes_acked != 1;
    exertion.add_connection(sent, received, sent < received || never_answered);
  }
}

}  // namespace

Exertion exertion_below(int ancestor) {
  Exertion exertion;
  Inodes sockets;
  const std::vector<pid_t> processes = descendants_of(ancestor);
  for (const pid_t id : processes) add_sockets_of(id, sockets);
  if (!sockets.empty()) add_connections(sockets, exertion);
  // Last, so that a thread which a reply has just woken is seen.
  for (const pid_t id : processes) add_threads_of(id, exertion);
  return exertion;
}

}  // namespace sandlot::process

#endif
