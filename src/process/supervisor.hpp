#pragma once

#include <chrono>
#include <cstddef>
#include <cstdint>
#include <string>

#include "process/command.hpp"

/// Each run has a supervisor: a process that starts the command, inherits its orphans and kills them all in the end.
/// It then waits for another order. This is what it and `run` agree on. For use inside this folder.
///
/// The supervisor is this same program started afresh, and takes over before main(). Unlike a fork, it costs the same
/// however large this process has grown, and holds none of its memory. It must be started in a session of its own with
/// every signal blocked, with the descriptors below and no other.
namespace sandlot::process::supervisor {

/// Its whole command line. Without the product's name in it, so that killing Sandlot by name spares it.
inline constexpr const char* name = "run-supervisor";

/// A socket from the parent, also as 1 and 2. An order starts a command, and a byte alone asks for it to
/// be stopped. Its end means that the parent is dead.
inline constexpr int lifeline_descriptor = 0;
/// A socket for Reports to the parent.
inline constexpr int report_descriptor = 3;
inline constexpr int descriptor_count = 4;

/// An order is a parcel of the command's three streams, and a file that holds `encode(command)`.
inline constexpr std::size_t order_size = 4;

/// From SIGTERM to SIGKILL.
inline constexpr std::chrono::seconds grace{1};
/// How long it keeps killing before it reports survivors.
inline constexpr std::chrono::seconds kill_limit{10};

struct Report {
  enum class Kind : std::uint8_t {
    starting,        ///< The command's process id, sent before the command can do anything
    no_process,      ///< An errno
    no_directory,    ///< An errno
    no_program,      ///< An errno
    no_interpreter,  ///< The program is there, but not what its first line names
    stopping,        ///< The command was still running when the parent asked
    survivors,       ///< Some processes outlived SIGKILL, or belong to another user
    ended,           ///< The command's wait status. Always the last report of a run
  };

  Kind kind = Kind::ended;
  int value = 0;
};

/// The command's directory, words and environment, none of which may hold a NUL.
std::string encode(const Command& command);

}  // namespace sandlot::process::supervisor
