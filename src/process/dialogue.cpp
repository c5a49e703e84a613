#include "process/dialogue.hpp"

#include <fcntl.h>
#include <poll.h>
#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <cerrno>
#include <cstddef>
#include <cstdint>
#include <system_error>
#include <utility>

#include "base/diagnostic.hpp"

namespace sandlot::process {
namespace {

namespace fs = std::filesystem;

constexpr const char* outgoing_name = "to-command";
constexpr const char* incoming_name = "from-command";
constexpr std::size_t max_line_bytes = 256UL << 20U;

Descriptor owned(int number) {
  if (number < 0) throw SystemFailure("cannot make a pipe to a command: " + std::system_category().message(errno));
  return Descriptor(number);
}

/// Open at both ends, so that neither side waits for the other to open it, and no write raises SIGPIPE.
Descriptor make_pipe(const fs::path& path) {
  return owned(::mkfifo(path.c_str(), S_IRUSR | S_IWUSR) == 0 ? ::open(path.c_str(), O_RDWR | O_NONBLOCK | O_CLOEXEC)
                                                              : -1);
}

Command with_pipes(Command command, const fs::path& folder) {
  for (const char* name : {outgoing_name, incoming_name}) command.argv.push_back((folder / name).string());
  return command;
}

}  // namespace

Dialogue::Dialogue(Command command, const fs::path& folder, const Interrupt& interrupt)
    : folder_(folder),
      outgoing_(make_pipe(folder / outgoing_name)),
      incoming_(make_pipe(folder / incoming_name)),
      job_(with_pipes(std::move(command), folder), interrupt, [this] { ended_.fire(); }) {}

bool Dialogue::await(const Descriptor& pipe, short events, Deadline deadline) const {
  constexpr std::int64_t longest_poll_ms = 60'000;
  std::array watches{pollfd{.fd = pipe.get(), .events = events}, pollfd{.fd = ended_.descriptor(), .events = POLLIN}};
  while (watches[0].revents == 0) {
    const auto left = std::chrono::ceil<std::chrono::milliseconds>(deadline - std::chrono::steady_clock::now()).count();
    if (left <= 0 || watches[1].revents != 0) return false;
    ::poll(watches.data(), watches.size(), static_cast<int>(std::min<std::int64_t>(left, longest_poll_ms)));
  }
  return true;
}

std::optional<std::string> Dialogue::exchange(std::string_view line, Deadline deadline) {
  const std::string message = std::string(line) + '\n';
  for (std::string_view rest = message; !rest.empty();) {
    if (!await(outgoing_, POLLOUT, deadline)) return {};
    const auto count = ::write(outgoing_.get(), rest.data(), rest.size());
    if (count > 0) rest.remove_prefix(static_cast<std::size_t>(count));
  }
  std::string reply;
  std::array<char, 16'384> buffer{};
  while (!reply.ends_with('\n')) {
    if (reply.size() > max_line_bytes || !await(incoming_, POLLIN, deadline)) return {};
    const auto count = ::read(incoming_.get(), buffer.data(), buffer.size());
    if (count > 0) reply.append(buffer.data(), static_cast<std::size_t>(count));
  }
  // The command has them open by now, and no other process is to join in.
  for (const char* name : {outgoing_name, incoming_name}) ::unlink((folder_ / name).c_str());
  return reply;
}

}  // namespace sandlot::process
