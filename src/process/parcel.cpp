#include "process/parcel.hpp"

#include <fcntl.h>
#include <sys/socket.h>

#include <array>
#include <cassert>
#include <cerrno>
#include <cstring>

namespace sandlot::process {
namespace {

using Numbers = std::array<int, 8>;

struct Envelope {
  explicit Envelope(std::size_t enclosed_bytes) {
    message.msg_iov = &content;
    message.msg_iovlen = 1;
    message.msg_control = enclosure.data();
    message.msg_controllen = static_cast<socklen_t>(CMSG_SPACE(enclosed_bytes));
  }
  Envelope(const Envelope&) = delete;
  Envelope& operator=(const Envelope&) = delete;

  char byte = 0;
  iovec content{.iov_base = &byte, .iov_len = 1};
  alignas(cmsghdr) std::array<char, 2 * sizeof(Numbers)> enclosure{};
  msghdr message{};
};

}  // namespace

bool send_parcel(int socket, std::span<const int> descriptors) {
  assert(descriptors.size_bytes() <= sizeof(Numbers));
  Envelope envelope(descriptors.size_bytes());
  cmsghdr* header = CMSG_FIRSTHDR(&envelope.message);
  header->cmsg_level = SOL_SOCKET;
  header->cmsg_type = SCM_RIGHTS;
  header->cmsg_len = static_cast<socklen_t>(CMSG_LEN(descriptors.size_bytes()));
  std::memcpy(CMSG_DATA(header), descriptors.data(), descriptors.size_bytes());
  return ::sendmsg(socket, &envelope.message, MSG_NOSIGNAL) == 1;
}

std::vector<Descriptor> receive_parcel(int socket) {
  Envelope envelope(sizeof(Numbers));
  ssize_t count = 0;
  while ((count = ::recvmsg(socket, &envelope.message, 0)) < 0 && errno == EINTR) {
  }
  const cmsghdr* header = count == 1 ? CMSG_FIRSTHDR(&envelope.message) : nullptr;
  if (header == nullptr || header->cmsg_type != SCM_RIGHTS) return {};
  Numbers numbers{};
  const std::size_t bytes = header->cmsg_len - CMSG_LEN(0);
  std::memcpy(numbers.data(), CMSG_DATA(header), bytes);
  std::vector<Descriptor> descriptors;
  for (const int number : std::span(numbers).first(bytes / sizeof(int))) {
    descriptors.emplace_back(number);
    ::fcntl(number, F_SETFD, FD_CLOEXEC);
  }
  return descriptors;
}

}  // namespace sandlot::process
