#pragma once

#include <cstddef>
#include <cstdint>
#include <filesystem>
#include <functional>
#include <map>
#include <string>
#include <vector>

#include "base/time.hpp"
#include "process/interrupt.hpp"

namespace sandlot::process {

using Environment = std::map<std::string, std::string, std::less<>>;

/// This process's own.
Environment current_environment();

struct Command {
  std::vector<std::string> argv;  ///< A first word without a slash is looked up in the PATH of `environment`
  Environment environment;
  std::filesystem::path directory;
  std::string input;      ///< Standard input, which is then closed. The command need not read it.
  Duration time_limit{};  ///< Zero means none
};

/// What is kept of each output stream. The rest is read and dropped, so the command is never held up.
inline constexpr std::size_t max_output_bytes = 16UL << 20U;

struct Outcome {
  enum class End : std::uint8_t { exited, signalled, timed_out, interrupted, stopped, not_started };

  End end = End::not_started;
  int code = 0;         ///< The exit status, or the signal's number
  std::string failure;  ///< Why it was not started, or what went wrong in watching over it
  std::string output;   ///< The start of standard output
  bool output_cut = false;
  std::string errors;  ///< The end of standard error
  Duration elapsed{};
};

/// How another thread takes part in a run. See `Job`.
struct Remote {
  int stop_descriptor = -1;  ///< The command is stopped once this is readable
  /// Told the id of the process below which the command runs.
  std::function<void(int)> launched;
};

/// Runs a command in a process group of its own until it ends, its time is up or `interrupt` fires. On return nothing
/// that it started is alive, even what left the group or the session. The same holds if this process is killed.
/// Safe to call from several threads at once. A command that must be stopped gets SIGTERM, and SIGKILL a second later.
/// One that prints 256 MiB, or passes the limit on processes, is killed at once. It has no controlling terminal.
Outcome run(const Command& command, const Interrupt& interrupt, const Remote& remote = {});

}  // namespace sandlot::process
