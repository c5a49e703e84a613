#include "process/launch.hpp"

#include <fcntl.h>
#include <spawn.h>

#include <array>
#include <cerrno>
#include <csignal>
#include <string>
#include <string_view>
#include <system_error>
#include <vector>

#include "process/supervisor.hpp"
#include "process/system.hpp"

namespace sandlot::process {
namespace {

using Inherited = std::array<int, supervisor::descriptor_count>;

void check(int error) {
  if (error != 0) throw std::system_error(error, std::system_category());
}

/// Moves a descriptor above the numbers that the supervisor's are given, so that none is overwritten on the way.
Descriptor clear_of_inherited(Descriptor descriptor) {
  if (descriptor.get() >= supervisor::descriptor_count) return descriptor;
  Descriptor moved(::fcntl(descriptor.get(), F_DUPFD_CLOEXEC, supervisor::descriptor_count));
  if (!moved) check(errno);
  return moved;
}

Pipe make_pipe(Descriptor Pipe::* parents_end) {
  auto [reader, writer] = open_pipe();
  if (!reader) check(errno);
  Pipe pipe{.reader = clear_of_inherited(std::move(reader)), .writer = clear_of_inherited(std::move(writer))};
  ::fcntl((pipe.*parents_end).get(), F_SETFL, O_NONBLOCK);
  return pipe;
}

/// A file rather than arguments, which any user could read.
Descriptor make_order(const Command& command) {
  Descriptor file = open_private_file();
  if (!file) check(errno);
  const std::string text = supervisor::encode(command);
  for (std::string_view rest = text; !rest.empty();) {
    const ssize_t count = ::write(file.get(), rest.data(), rest.size());
    if (count < 0) check(errno);
    rest.remove_prefix(static_cast<std::size_t>(count));
  }
  return clear_of_inherited(std::move(file));
}

/// Only what this program may need in order to load: the command can read its supervisor's environment.
std::vector<char*> supervisor_environment() {
  std::vector<char*> variables;
  for (char** variable = environ; *variable != nullptr; ++variable) {
    if (std::string_view(*variable).starts_with("LD_LIBRARY_PATH=")) variables.push_back(*variable);
  }
  variables.push_back(nullptr);
  return variables;
}

class Spawner {
 public:
  Spawner() {
    ::posix_spawn_file_actions_init(&actions_);
    ::posix_spawnattr_init(&attributes_);
  }
  ~Spawner() {
    ::posix_spawnattr_destroy(&attributes_);
    ::posix_spawn_file_actions_destroy(&actions_);
  }
  Spawner(const Spawner&) = delete;
  Spawner& operator=(const Spawner&) = delete;

  pid_t spawn(const Inherited& inherited) {
    int number = 0;
    for (const int source : inherited) check(::posix_spawn_file_actions_adddup2(&actions_, source, number++));
    sigset_t all{};
    sigfillset(&all);
    check(::posix_spawnattr_setsigmask(&attributes_, &all));
    check(::posix_spawnattr_setsigdefault(&attributes_, &all));

    std::string name = supervisor::name;
    const std::array<char*, 2> argv{name.data(), nullptr};
    pid_t id = 0;
    check(spawn_self(id, actions_, number, attributes_, argv.data(), supervisor_environment().data()));
    return id;
  }

 private:
  posix_spawn_file_actions_t actions_{};
  posix_spawnattr_t attributes_{};
};

}  // namespace

Result<Launched> launch(const Command& command) {
  try {
    const Descriptor order = make_order(command);
    Pipe input = make_pipe(&Pipe::writer);
    Pipe lifeline = make_pipe(&Pipe::writer);
    Pipe output = make_pipe(&Pipe::reader);
    Pipe errors = make_pipe(&Pipe::reader);
    Pipe reports = make_pipe(&Pipe::reader);
    Inherited inherited{input.reader.get(), output.writer.get(), errors.writer.get()};
    inherited[supervisor::order_descriptor] = order.get();
    inherited[supervisor::lifeline_descriptor] = lifeline.reader.get();
    inherited[supervisor::report_descriptor] = reports.writer.get();
    return Launched{.supervisor = Spawner().spawn(inherited),
                    .input = std::move(input),
                    .lifeline = std::move(lifeline),
                    .output = std::move(output.reader),
                    .errors = std::move(errors.reader),
                    .reports = std::move(reports.reader)};
  } catch (const std::system_error& failure) {
    return Error{"its supervisor could not be started: " + failure.code().message()};
  }
}

}  // namespace sandlot::process
