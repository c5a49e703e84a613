#pragma once

#include "cli/command.hpp"

namespace sandlot::cli {

/// Going by the variables that CI services set.
bool is_in_ci();

/// Gives every command below this one the option --env-file, and has it first set the variables of that file, of
/// SANDLOT_ENV_FILE, or else Sandlot's own of the project's `.env`. Variables that are set already stay.
Command with_env_file(Command command);

}  // namespace sandlot::cli
