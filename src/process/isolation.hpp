#pragma once

#include <filesystem>
#include <string>
#include <string_view>
#include <vector>

#include "base/result.hpp"
#include "process/command.hpp"

/// Commands under bubblewrap, which needs no root and no daemon.
namespace sandlot::process {

/// A file or folder of this machine that a sandbox shows. It must exist.
struct Bind {
  std::filesystem::path source;
  std::filesystem::path target;  ///< Where it appears; empty for where it is
};

/// What a command can see. It starts from an empty root, and always has its own /dev, /proc and processes, and no
/// privilege. Paths are absolute. Of two that overlap, the longer counts; of two that are equal, the later field.
struct Sandbox {
  std::vector<Bind> writable;
  std::vector<Bind> read_only;
  /// Folders that start empty, and whose contents end with the command.
  std::vector<std::filesystem::path> temporary;
  /// Files and folders of this machine that read as empty. Links are followed, and what does not exist is passed over.
  std::vector<std::filesystem::path> hidden;
  bool has_network = false;  ///< If not, it has a loopback of its own and nothing else
};

/// A bubblewrap that has been seen to work.
struct Bubblewrap {
  std::filesystem::path program;
};

/// Looks in the PATH of `environment`, and tries a sandbox. The error says why isolation is unavailable, and the cure.
Result<Bubblewrap> find_bubblewrap(const Environment& environment, const Interrupt& interrupt);

/// The words to put before a command's own. The last is "--". `directory` is where it starts, as the sandbox sees it.
std::vector<std::string> sandbox_words(const Bubblewrap& bubblewrap, const Sandbox& sandbox,
                                       const std::filesystem::path& directory);

/// The command that runs this one in the sandbox. Pass what comes of it through `isolated_outcome`.
Command isolated(const Bubblewrap& bubblewrap, const Sandbox& sandbox, Command command);

/// Starts what Sandlot's own helper in a sandbox prints when it cannot start the command.
inline constexpr std::string_view sandbox_complaint = "sandbox: ";

/// Tells a sandbox that could not be set up, or a program that it lacks, from a command that failed: those become
/// `not_started`. A command that signal N killed has still `exited`, with 128 + N.
Outcome isolated_outcome(Outcome outcome);

}  // namespace sandlot::process
