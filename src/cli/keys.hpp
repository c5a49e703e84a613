#pragma once

#include "cli/command.hpp"

namespace sandlot::cli {

Command keys_command();

}  // namespace sandlot::cli
