#include "process/launch.hpp"

#include <fcntl.h>
#include <poll.h>
#include <spawn.h>
#include <sys/resource.h>
#include <sys/socket.h>

#include <algorithm>
#include <array>
#include <cerrno>
#include <csignal>
#include <span>
#include <string>
#include <string_view>
#include <system_error>
#include <vector>

#include "process/errand.hpp"
#include "process/parcel.hpp"
#include "process/reuse.hpp"
#include "process/supervisor.hpp"
#include "process/system.hpp"

namespace sandlot::process {
namespace {

thread_local bool reuses_supervisors = false;
thread_local std::unique_ptr<SupervisorProcess> idle_supervisor;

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

/// Unlike a pipe, a socket can carry descriptors, and a command cannot open it again by way of /proc.
Pipe make_socket_pair() {
  std::array<int, 2> ends{};
  if (::socketpair(AF_UNIX, SOCK_STREAM, 0, ends.data()) != 0) check(errno);
  for (const int end : ends) ::fcntl(end, F_SETFD, FD_CLOEXEC);
  Descriptor reader(ends[0]);
  Descriptor writer(ends[1]);
  return {.reader = clear_of_inherited(std::move(reader)), .writer = clear_of_inherited(std::move(writer))};
}

Descriptor private_file(std::string_view text) {
  Descriptor file = open_private_file();
  if (!file) check(errno);
  for (std::string_view rest = text; !rest.empty();) {
    const ssize_t count = ::write(file.get(), rest.data(), rest.size());
    if (count < 0) check(errno);
    rest.remove_prefix(static_cast<std::size_t>(count));
  }
  return clear_of_inherited(std::move(file));
}

std::string read_from_start(int file) {
  std::string text(static_cast<std::size_t>(std::max<off_t>(::lseek(file, 0, SEEK_END), 0)), '\0');
  for (std::size_t done = 0; done < text.size();) {
    const ssize_t count = ::pread(file, text.data() + done, text.size() - done, static_cast<off_t>(done));
    if (count <= 0) check(count < 0 ? errno : EIO);
    done += static_cast<std::size_t>(count);
  }
  return text;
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

  pid_t spawn(std::span<const int> inherited, std::string name, std::string argument = {}) {
    int number = 0;
    for (const int source : inherited) check(::posix_spawn_file_actions_adddup2(&actions_, source, number++));
    sigset_t all{};
    sigfillset(&all);
    check(::posix_spawnattr_setsigmask(&attributes_, &all));
    check(::posix_spawnattr_setsigdefault(&attributes_, &all));

    const std::array<char*, 3> argv{name.data(), argument.empty() ? nullptr : argument.data(), nullptr};
    pid_t id = 0;
    check(spawn_self(id, actions_, number, attributes_, argv.data(), supervisor_environment().data()));
    return id;
  }

 private:
  posix_spawn_file_actions_t actions_{};
  posix_spawnattr_t attributes_{};
};

std::unique_ptr<SupervisorProcess> start_supervisor() {
  auto started = std::make_unique<SupervisorProcess>();
  started->lifeline = make_socket_pair();
  Pipe reports = make_socket_pair();
  std::array<int, supervisor::descriptor_count> inherited{};
  inherited.fill(started->lifeline.reader.get());
  inherited[supervisor::report_descriptor] = reports.writer.get();
  started->id = Spawner().spawn(inherited, supervisor::name);
  started->reports = std::move(reports.reader);
  return started;
}

/// Null if there is none, or if it has died while it waited.
std::unique_ptr<SupervisorProcess> take_idle_supervisor() {
  auto idle = std::move(idle_supervisor);
  if (!idle) return {};
  pollfd hang_up{.fd = idle->reports.get(), .events = POLLIN};
  if (::poll(&hang_up, 1, 0) != 0) return {};
  return idle;
}

}  // namespace

SupervisorProcess::~SupervisorProcess() {
  if (id == 0) return;
  lifeline = {};
  ::kill(id, SIGCONT);
  while (::waitpid(id, nullptr, 0) < 0 && errno == EINTR) {
  }
}

SupervisorReuse::SupervisorReuse() { reuses_supervisors = true; }

SupervisorReuse::~SupervisorReuse() {
  reuses_supervisors = false;
  idle_supervisor = nullptr;
}

void release(std::unique_ptr<SupervisorProcess> supervisor) {
  if (reuses_supervisors) idle_supervisor = std::move(supervisor);
}

Result<Launched> launch(const Command& command) {
  try {
    auto keeper = take_idle_supervisor();
    if (!keeper) keeper = start_supervisor();
    // A file rather than arguments, which any user could read.
    const Descriptor program = private_file(supervisor::encode(command));
    Pipe input = make_pipe(&Pipe::writer);
    Pipe output = make_pipe(&Pipe::reader);
    Pipe errors = make_pipe(&Pipe::reader);
    const std::array order{input.reader.get(), output.writer.get(), errors.writer.get(), program.get()};
    if (!send_parcel(keeper->lifeline.writer.get(), order)) check(errno);
    return Launched{.supervisor = std::move(keeper),
                    .input = std::move(input),
                    .output = std::move(output.reader),
                    .errors = std::move(errors.reader)};
  } catch (const std::system_error& failure) {
    return Error{"its supervisor could not be started: " + failure.code().message()};
  }
}

Result<std::string> run_errand(const char* argument, std::string_view input) {
  try {
    const Descriptor order = private_file(input);
    const Descriptor output = private_file("");
    const pid_t id = Spawner().spawn(std::array{order.get(), output.get(), output.get()}, "sandlot", argument);
    int status = 0;
    while (::waitpid(id, &status, 0) < 0) {
      if (errno != EINTR) check(errno);
    }
    if (WIFEXITED(status) && WEXITSTATUS(status) == 0) return read_from_start(output.get());
    return Error{"it did not succeed"};
  } catch (const std::system_error& failure) {
    return Error{"it could not be run: " + failure.code().message()};
  }
}

std::string begin_errand(std::chrono::seconds time_limit, [[maybe_unused]] std::size_t max_bytes) {
  sigset_t none{};
  sigemptyset(&none);
  ::pthread_sigmask(SIG_SETMASK, &none, nullptr);
  ::alarm(static_cast<unsigned>(time_limit.count()));
  const rlimit no_core{};
  ::setrlimit(RLIMIT_CORE, &no_core);
#if !defined(__SANITIZE_ADDRESS__) && !defined(__SANITIZE_THREAD__)
  const rlimit memory{max_bytes, max_bytes};
  ::setrlimit(RLIMIT_DATA, &memory);
#endif
  return read_from_start(STDIN_FILENO);
}

}  // namespace sandlot::process
