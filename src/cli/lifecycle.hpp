#pragma once

#include "cli/command.hpp"

namespace sandlot::cli {

Command lifecycle_command();

}  // namespace sandlot::cli
