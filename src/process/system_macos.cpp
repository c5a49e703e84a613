#ifdef __APPLE__

#include <fcntl.h>
#include <libproc.h>
#include <sys/sysctl.h>

#include <array>
#include <cerrno>
#include <csignal>
#include <cstdio>
#include <cstring>
#include <system_error>
#include <vector>

#include "base/diagnostic.hpp"
#include "process/doorway.hpp"
#include "process/exertion.hpp"
#include "process/lineage.hpp"
#include "process/system.hpp"

namespace sandlot::process {
namespace {

int child_signal_writer = -1;

void note_child_signal(int) {
  const int earlier_errno = errno;
  [[maybe_unused]] const ssize_t written = ::write(child_signal_writer, "x", 1);
  errno = earlier_errno;
}

/// All zero if it is gone.
proc_bsdshortinfo facts_about(pid_t id) {
  proc_bsdshortinfo facts{};
  return ::proc_pidinfo(id, PROC_PIDT_SHORTBSDINFO, 0, &facts, sizeof facts) > 0 ? facts : proc_bsdshortinfo{};
}

struct Start {
  std::string first_word;
  std::string environment_block;
};

/// The kernel gives the number of words, the program's path, padding, the words, the variables and an empty string.
Start start_of(pid_t id) {
  std::array name{CTL_KERN, KERN_PROCARGS2, id};
  std::string bytes(static_cast<std::size_t>(::sysconf(_SC_ARG_MAX)), '\0');
  std::size_t size = bytes.size();
  int words = 0;
  if (::sysctl(name.data(), name.size(), bytes.data(), &size, nullptr, 0) != 0 || size < sizeof words) return {};
  std::memcpy(&words, bytes.data(), sizeof words);
  bytes.resize(size);
  Start start;
  std::size_t at = bytes.find_first_not_of('\0', bytes.find('\0', sizeof words));
  for (int index = 0; at < size && (index < words || bytes[at] != '\0'); ++index) {
    const std::string piece = &bytes[at];
    if (index == 0) start.first_word = piece;
    if (index >= words) start.environment_block.append(piece).append(1, '\0');
    at += piece.size() + 1;
  }
  return start;
}

}  // namespace

const bool keepers_adopt_orphans = false;

void for_each_process(const std::function<void(pid_t)>& visit) {
  constexpr int room_for_new_ones = 256;
  std::vector<pid_t> ids(static_cast<std::size_t>(::proc_listallpids(nullptr, 0) + room_for_new_ones));
  for (int count = ::proc_listallpids(ids.data(), static_cast<int>(ids.size() * sizeof(pid_t))); count > 0; --count) {
    if (const pid_t id = ids[static_cast<std::size_t>(count - 1)]; id > 0) visit(id);
  }
}

pid_t parent_of(pid_t id) { return static_cast<pid_t>(facts_about(id).pbsi_ppid); }

bool is_this_users_process(pid_t id) {
  const proc_bsdshortinfo facts = facts_about(id);
  return facts.pbsi_pid != 0 && facts.pbsi_uid == ::geteuid();
}

std::string environment_block_of(pid_t id) { return start_of(id).environment_block; }

// A process cannot rename itself here, so a supervisor is known by its first word.
std::string process_name(int id) { return std::filesystem::path(start_of(id).first_word).filename(); }

std::filesystem::path own_program() {
  std::array<char, PROC_PIDPATHINFO_MAXSIZE> path{};
  if (::proc_pidpath(::getpid(), path.data(), path.size()) <= 0)
    throw SystemFailure("cannot find Sandlot's own program: " + std::system_category().message(errno));
  return path.data();
}

std::pair<Descriptor, Descriptor> open_pipe() {
  std::array<int, 2> ends{};
  if (::pipe(ends.data()) != 0) return {};
  for (const int end : ends) ::fcntl(end, F_SETFD, FD_CLOEXEC);
  return {Descriptor(ends[0]), Descriptor(ends[1])};
}

ssize_t capacity_of_pipe(int) { return 65'536; }

Descriptor open_private_file() {
  const std::unique_ptr<FILE, int (*)(FILE*)> file(std::tmpfile(), std::fclose);
  return file ? Descriptor(::fcntl(::fileno(file.get()), F_DUPFD_CLOEXEC, 0)) : Descriptor();
}

int spawn_self(pid_t& id, posix_spawn_file_actions_t& actions, int, posix_spawnattr_t& attributes, char* const* argv,
               char* const* environment) {
  constexpr short flags =
      POSIX_SPAWN_SETSID | POSIX_SPAWN_SETSIGMASK | POSIX_SPAWN_SETSIGDEF | POSIX_SPAWN_CLOEXEC_DEFAULT;
  if (const int error = ::posix_spawnattr_setflags(&attributes, flags)) return error;
  return ::posix_spawn(&id, own_program().c_str(), &actions, &attributes, argv, environment);
}

void reset_signal_actions() {
  for (int signal = 1; signal < NSIG; ++signal) std::signal(signal, SIG_DFL);
}

void signal_at_parents_death(int) {}

Descriptor become_keeper(const char*) {
  auto [reader, writer] = open_pipe();
  if (!reader) return {};
  child_signal_writer = ::fcntl(writer.get(), F_DUPFD_CLOEXEC, 0);
  if (child_signal_writer < 0) return {};
  for (const int end : {reader.get(), child_signal_writer}) ::fcntl(end, F_SETFL, O_NONBLOCK);
  std::signal(SIGCHLD, note_child_signal);
  sigset_t child_signal{};
  sigaddset(&child_signal, SIGCHLD);
  ::pthread_sigmask(SIG_UNBLOCK, &child_signal, nullptr);
  return std::move(reader);
}

// To see no sign of work would stop a bot in the middle of it, and so miss what it was about to do.
Exertion exertion_below(int) {
  throw SystemFailure("`mode: service` needs Linux: on macOS, Sandlot cannot tell when a bot has finished");
}

Command isolated_but_for(const Doorways&, const Bubblewrap&, Sandbox, Command) {
  throw SystemFailure("--isolate needs Linux");
}

}  // namespace sandlot::process

#endif
