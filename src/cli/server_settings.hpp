#pragma once

#include "cli/command.hpp"
#include "server/settings.hpp"

namespace sandlot::cli {

Option team_option();

/// From the environment. Throws InvalidInput, which names the variable and shows no password.
server::Settings read_server_settings(const Arguments& arguments);

}  // namespace sandlot::cli
