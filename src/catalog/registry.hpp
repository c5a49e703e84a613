#pragma once

#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "world/service.hpp"

namespace sandlot {

/// The first call builds them all, which costs a start several milliseconds and megabytes.
const std::vector<std::shared_ptr<const Service>>& builtin_services();
std::vector<std::string> builtin_service_names();

/// Null if there is none.
std::shared_ptr<const Service> find_builtin_service(std::string_view name);

}  // namespace sandlot
