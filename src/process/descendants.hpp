#pragma once

#include <sys/types.h>

#include <vector>

namespace sandlot::process {

std::vector<pid_t> all_processes();
std::vector<pid_t> descendants_of(pid_t ancestor);

// The rest is for a supervisor alone: a subreaper whose descendants are all outside its own session. Their process
// groups then hold nothing but descendants, and a signal to a group cannot be dodged by forking.

/// Sends every descendant one SIGTERM, and wakes those that are stopped so that they can act on it.
void terminate_descendants();

/// Sends SIGKILL to every child and its process group.
void kill_children();

}  // namespace sandlot::process
