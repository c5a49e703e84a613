#ifdef __linux__

#include <dirent.h>
#include <fcntl.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/signalfd.h>
#include <sys/stat.h>
#include <sys/syscall.h>

#include <array>
#include <charconv>
#include <csignal>
#include <memory>
#include <string_view>

#include "base/diagnostic.hpp"
#include "base/files.hpp"
#include "base/text.hpp"
#include "process/lineage.hpp"
#include "process/system.hpp"

namespace sandlot::process {
namespace {

/// 0 if the text does not start with a number.
pid_t leading_id(std::string_view text) {
  pid_t id = 0;
  std::from_chars(text.begin(), text.end(), id);
  return id;
}

/// Empty if it cannot be read.
std::string fact_about(pid_t id, std::string_view name) {
  constexpr std::size_t max_bytes = 16UL << 20U;
  auto text = read_file(std::filesystem::path("/proc") / std::to_string(id) / name, max_bytes);
  return text ? *std::move(text) : std::string();
}

}  // namespace

const bool keepers_adopt_orphans = true;

Stat read_stat(const std::string& path) {
  const Descriptor file(::open(path.c_str(), O_RDONLY | O_CLOEXEC));
  std::array<char, 256> bytes{};
  const ssize_t count = ::read(file.get(), bytes.data(), bytes.size());
  if (count <= 0) return {};
  // "12 (name) S 34 ...", where the name may hold anything, brackets too.
  const std::string_view line(bytes.data(), static_cast<std::size_t>(count));
  const std::size_t start = line.rfind(')') + std::string_view(") S ").size();
  return start < line.size() ? Stat{line[start - 2], leading_id(line.substr(start))} : Stat();
}

// Not every kernel has /proc/PID/task/TID/children.
void for_each_process(const std::function<void(pid_t)>& visit) {
  const std::unique_ptr<DIR, int (*)(DIR*)> listing(::opendir("/proc"), ::closedir);
  if (!listing) return;
  while (const dirent* entry = ::readdir(listing.get())) {
    if (const pid_t id = leading_id(entry->d_name); id > 0) visit(id);
  }
}

pid_t parent_of(pid_t id) { return read_stat("/proc/" + std::to_string(id) + "/stat").parent; }

bool is_this_users_process(pid_t id) {
  struct stat status{};
  return ::lstat(("/proc/" + std::to_string(id)).c_str(), &status) == 0 && status.st_uid == ::geteuid();
}

std::string environment_block_of(pid_t id) { return fact_about(id, "environ"); }

std::string process_name(int id) { return std::string(trim(fact_about(id, "comm"))); }

std::filesystem::path own_program() {
  std::error_code error;
  std::filesystem::path program = std::filesystem::read_symlink("/proc/self/exe", error);
  if (error) throw SystemFailure("cannot find Sandlot's own program in /proc: " + error.message());
  return program;
}

std::pair<Descriptor, Descriptor> open_pipe() {
  std::array<int, 2> ends{};
  if (::pipe2(ends.data(), O_CLOEXEC) != 0) return {};
  return {Descriptor(ends[0]), Descriptor(ends[1])};
}

ssize_t capacity_of_pipe(int descriptor) { return ::fcntl(descriptor, F_GETPIPE_SZ); }

Descriptor open_private_file() { return Descriptor(::memfd_create("order", MFD_CLOEXEC)); }

int spawn_self(pid_t& id, posix_spawn_file_actions_t& actions, int count, posix_spawnattr_t& attributes,
               char* const* argv, char* const* environment) {
  constexpr short flags = POSIX_SPAWN_SETSID | POSIX_SPAWN_SETSIGMASK | POSIX_SPAWN_SETSIGDEF;
  if (const int error = ::posix_spawn_file_actions_addclosefrom_np(&actions, count)) return error;
  if (const int error = ::posix_spawnattr_setflags(&attributes, flags)) return error;
  return ::posix_spawn(&id, "/proc/self/exe", &actions, &attributes, argv, environment);
}

void reset_signal_actions() {
  // The C library's sigaction() refuses to touch its own two signals, which posix_spawn() leaves ignored.
  const std::array<unsigned long, 4> default_action{};
  for (int signal = 1; signal < NSIG; ++signal) ::syscall(SYS_rt_sigaction, signal, &default_action, nullptr, NSIG / 8);
}

void signal_at_parents_death(int signal) { ::prctl(PR_SET_PDEATHSIG, signal); }

Descriptor become_keeper(const char* name) {
  ::prctl(PR_SET_NAME, name);
  if (::prctl(PR_SET_CHILD_SUBREAPER, 1) != 0) return {};
  sigset_t child_signal{};
  sigaddset(&child_signal, SIGCHLD);
  return Descriptor(::signalfd(-1, &child_signal, SFD_CLOEXEC | SFD_NONBLOCK));
}

}  // namespace sandlot::process

#endif
