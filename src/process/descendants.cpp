#include "process/descendants.hpp"

#include <dirent.h>
#include <fcntl.h>
#include <sys/wait.h>
#include <unistd.h>

#include <array>
#include <charconv>
#include <csignal>
#include <map>
#include <memory>
#include <set>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "process/descriptor.hpp"

namespace sandlot::process {
namespace {

/// 0 if the text does not start with a number.
pid_t leading_id(std::string_view text) {
  pid_t id = 0;
  std::from_chars(text.begin(), text.end(), id);
  return id;
}

/// Visits as it lists, newest last, so that it catches up with a process that keeps moving on by forking. Not every
/// kernel has /proc/PID/task/TID/children.
template <typename Visitor>
void for_each_process(Visitor visit) {
  const std::unique_ptr<DIR, int (*)(DIR*)> listing(::opendir("/proc"), ::closedir);
  if (!listing) return;
  while (const dirent* entry = ::readdir(listing.get())) {
    if (const pid_t id = leading_id(entry->d_name); id > 0) visit(id);
  }
}

/// A child's id cannot pass to another process until it is reaped, so what this says stays true.
bool is_child(pid_t id) {
  siginfo_t state{};
  return ::waitid(P_PID, static_cast<id_t>(id), &state, WEXITED | WNOHANG | WNOWAIT | __WALL) == 0;
}

/// What kill() takes to reach the process's whole group; the process alone if it has yet to leave ours, or is gone.
pid_t with_its_group(pid_t id) {
  const pid_t group = ::getpgid(id);
  return group > 1 && group != ::getpgrp() ? -group : id;
}

}  // namespace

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

std::vector<pid_t> all_processes() {
  std::vector<pid_t> ids;
  for_each_process([&](pid_t id) { ids.push_back(id); });
  return ids;
}

std::vector<pid_t> descendants_of(pid_t ancestor) {
  std::map<pid_t, std::vector<pid_t>> children;
  for_each_process(
      [&](pid_t id) { children[read_stat("/proc/" + std::to_string(id) + "/stat").parent].push_back(id); });
  std::vector<pid_t> found = std::exchange(children[ancestor], {});
  for (std::size_t at = 0; at < found.size(); ++at) {
    for (const pid_t id : std::exchange(children[found[at]], {})) found.push_back(id);
  }
  return found;
}

void terminate_descendants() {
  std::set<pid_t> targets;
  for (const pid_t id : descendants_of(::getpid())) targets.insert(with_its_group(id));
  for (const pid_t target : targets) {
    ::kill(target, SIGTERM);
    ::kill(target, SIGCONT);
  }
}

void kill_children() {
  for_each_process([](pid_t id) {
    if (!is_child(id)) return;
    ::kill(id, SIGKILL);
    ::kill(with_its_group(id), SIGKILL);
  });
}

}  // namespace sandlot::process
