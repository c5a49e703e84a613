#include "process/input.hpp"

#include <poll.h>
#include <unistd.h>

#include <array>
#include <cerrno>

namespace sandlot::process {

void wait_for_end_of_input(const Interrupt& interrupt) {
  std::array watches{pollfd{.fd = STDIN_FILENO, .events = POLLIN},
                     pollfd{.fd = interrupt.descriptor(), .events = POLLIN}};
  std::array<char, 4096> dropped{};
  while (interrupt.signal() == 0) {
    if (::poll(watches.data(), watches.size(), -1) <= 0 || watches[0].revents == 0) continue;
    const auto count = ::read(STDIN_FILENO, dropped.data(), dropped.size());
    if (count == 0 || (count < 0 && errno != EINTR && errno != EAGAIN)) return;
  }
}

}  // namespace sandlot::process
