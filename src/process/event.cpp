#include "process/event.hpp"

#include <fcntl.h>
#ifdef __linux__
#include <sys/eventfd.h>
#endif

#include <cerrno>
#include <cstdint>
#include <system_error>

#include "base/diagnostic.hpp"
#include "process/system.hpp"

namespace sandlot::process {

Event::Event() {
#ifdef __linux__
  reader_ = Descriptor(::eventfd(0, EFD_CLOEXEC | EFD_NONBLOCK));
#else
  std::tie(reader_, writer_) = open_pipe();
  for (const Descriptor* end : {&reader_, &writer_}) {
    if (*end) ::fcntl(end->get(), F_SETFL, O_NONBLOCK);
  }
#endif
  if (!reader_) throw SystemFailure("cannot make an event to wait for: " + std::system_category().message(errno));
}

void Event::fire() const {
  const std::uint64_t one = 1;
  // It fails only if it has been fired so often that it is full.
  [[maybe_unused]] const ssize_t written = ::write((writer_ ? writer_ : reader_).get(), &one, sizeof one);
}

}  // namespace sandlot::process
