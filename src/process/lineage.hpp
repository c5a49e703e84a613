#pragma once

#include <filesystem>
#include <optional>
#include <span>
#include <string>

#include "process/command.hpp"

namespace sandlot::process {

/// Empty if it is gone.
std::string process_name(int id);

/// Those of these variables that a process was started with, if this one may know.
Environment variables_at_start(int id, std::span<const std::string> names);

/// "Linux 6.1.0 x86_64".
std::string system_name();

/// The file of this program. Throws SystemFailure.
std::filesystem::path own_program();

/// Nothing unless this process descends from a command that `run` started. If it does: these variables as that command
/// got them, however little it passed on, or else as its first descendant on the way here that has them all. Empty if
/// none has.
std::optional<Environment> variables_of_supervised_command(std::span<const std::string> names);

}  // namespace sandlot::process
