#pragma once

#include <string_view>

#include "world/service.hpp"

namespace sandlot::github {

/// The repository that `owner` has among a repository, its source and their forks, if the caller can see it. `name` may
/// be empty. Null if there is none.
Value find_in_network(const Context& context, const Value& repository, std::string_view owner, std::string_view name);

}  // namespace sandlot::github
