#pragma once

#include <string>
#include <string_view>

#include "process/command.hpp"

namespace sandlot::process {

/// Empty if it is not set.
inline std::string variable(const Environment& environment, std::string_view name) {
  const auto found = environment.find(name);
  return found != environment.end() ? found->second : "";
}

}  // namespace sandlot::process
