#pragma once

#include <vector>

#include "base/diagnostic.hpp"
#include "process/command.hpp"

namespace sandlot::cli {

/// A warning for each variable that Sandlot does not read, but whose name is nearly that of one which it does.
std::vector<Diagnostic> misspelt_settings(const process::Environment& environment);

}  // namespace sandlot::cli
