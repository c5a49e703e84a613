#pragma once

#include "cli/command.hpp"
#include "server/settings.hpp"

namespace sandlot::cli {

/// Adds the secrets, quotas and lifetimes to the other settings. Throws InvalidInput, also if a server that others can
/// reach would have a weak secret.
void read_access_settings(const Arguments& arguments, server::Settings& settings);

}  // namespace sandlot::cli
