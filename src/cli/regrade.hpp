#pragma once

#include <filesystem>
#include <vector>

#include "cli/command.hpp"

namespace sandlot::cli {

/// `sandlot replay --regrade`. Returns the exit status. Throws InvalidInput.
int regrade(const Arguments& arguments, const std::vector<std::filesystem::path>& recordings);

}  // namespace sandlot::cli
