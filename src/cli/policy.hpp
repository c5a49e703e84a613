#pragma once

#include "cli/command.hpp"

namespace sandlot::cli {

Command policy_command();

}  // namespace sandlot::cli
