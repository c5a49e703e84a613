#pragma once

#include <filesystem>
#include <string_view>

#include "process/command.hpp"

namespace sandlot::process {

/// Where programs are looked for if an environment has no PATH.
inline constexpr std::string_view default_path = "/usr/local/bin:/usr/bin:/bin";

/// Looks in the absolute folders of PATH. Empty if it is in none.
std::filesystem::path find_program(std::string_view name, const Environment& environment);

}  // namespace sandlot::process
