#pragma once

#include <string>
#include <string_view>

#include "cli/command.hpp"

namespace sandlot::cli {

/// The control API's path of the world that the argument ID names, and then `rest`.
std::string world_path(const Arguments& arguments, std::string_view rest = {});

/// The node that a server, having got `node` as `path`, would call `place`. Absent if there is none.
Node find_place(const Node& node, const std::string& path, std::string_view place);

}  // namespace sandlot::cli
