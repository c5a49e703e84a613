#pragma once

#include <spawn.h>
#include <sys/types.h>
#include <sys/wait.h>

#include <functional>
#include <string>
#include <utility>

#include "process/descriptor.hpp"

#ifndef __linux__
extern "C" char** environ;
#endif

/// What Linux and macOS do differently, with a source for each. Those also define `process_name` and `own_program`.
/// For use inside this folder. Where a descriptor is none, errno has the cause.
namespace sandlot::process {

/// Visits as it lists, newest last, so that it catches up with a process that keeps moving on by forking.
void for_each_process(const std::function<void(pid_t)>& visit);
/// 0 if it is gone.
pid_t parent_of(pid_t id);
bool is_this_users_process(pid_t id);
/// The variables that it was started with, each ended by a NUL. Empty if this process may not know.
std::string environment_block_of(pid_t id);

/// The reader and the writer, both closed on exec.
std::pair<Descriptor, Descriptor> open_pipe();
/// The most that a pipe can hold.
ssize_t capacity_of_pipe(int descriptor);
/// A file without a name, closed on exec.
Descriptor open_private_file();

/// Starts this program again, in a session of its own, with no descriptor but the `count` first that `actions` sets,
/// and with the signal mask and defaults of `attributes`. Returns 0 or an errno.
int spawn_self(pid_t& id, posix_spawn_file_actions_t& actions, int count, posix_spawnattr_t& attributes,
               char* const* argv, char* const* environment);

/// Gives every signal its default action.
void reset_signal_actions();
/// Linux alone can.
void signal_at_parents_death(int signal);

/// Makes this process, in which every signal is blocked, the keeper of those below it. The descriptor is readable once
/// a child has ended, and never blocks.
Descriptor become_keeper(const char* name);
/// Whether a keeper becomes the parent of the orphans below it.
extern const bool keepers_adopt_orphans;

#ifdef __linux__
/// An option for waiting.
inline constexpr int every_kind_of_child = __WALL;

/// The start of a process's or a thread's `stat` file. All zero if it is gone.
struct Stat {
  char state = 0;
  pid_t parent = 0;
};
Stat read_stat(const std::string& path);
#else
inline constexpr int every_kind_of_child = 0;
#endif

}  // namespace sandlot::process
