#include "process/descendants.hpp"

#include <sys/wait.h>
#include <unistd.h>

#include <csignal>
#include <map>
#include <set>
#include <utility>
#include <vector>

#include "process/system.hpp"

namespace sandlot::process {
namespace {

/// A child's id cannot pass to another process until it is reaped, so what this says stays true.
bool is_child(pid_t id) {
  siginfo_t state{};
  return ::waitid(P_PID, static_cast<id_t>(id), &state, WEXITED | WNOHANG | WNOWAIT | every_kind_of_child) == 0;
}

/// What kill() takes to reach the process's whole group; the process alone if it has yet to leave ours, or is gone.
pid_t with_its_group(pid_t id) {
  const pid_t group = ::getpgid(id);
  return group > 1 && group != ::getpgrp() ? -group : id;
}

}  // namespace

std::vector<pid_t> all_processes() {
  std::vector<pid_t> ids;
  for_each_process([&](pid_t id) { ids.push_back(id); });
  return ids;
}

std::vector<pid_t> descendants_of(pid_t ancestor) {
  std::map<pid_t, std::vector<pid_t>> children;
  for_each_process([&](pid_t id) { children[parent_of(id)].push_back(id); });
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
