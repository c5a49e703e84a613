#pragma once

#include <filesystem>
#include <string_view>

#include "server/site.hpp"

/// Some variables must name a file. Only whoever starts the agent knows where one can go.
namespace sandlot::server {

/// The text of each such file of a world's services, by variable.
Variables credential_files(const Site& site, std::string_view authority, const Identity& world, const World& start);

/// Writes each where only its owner can read it, and returns the variables with absolute paths.
Variables write_credential_files(Variables files, const std::filesystem::path& folder);

}  // namespace sandlot::server
