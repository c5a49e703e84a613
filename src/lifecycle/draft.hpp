#pragma once

#include <string>

#include "lifecycle/machine.hpp"

namespace sandlot::lifecycle {

/// Runs an installer once on a fresh machine, and returns a scope's `effects` as lines of a spec. Throws SystemFailure,
/// also if it fails, and Interrupted.
std::string draft_effects(const Tool& tool, const PreparedTool& prepared, const std::string& command, Scope scope);

}  // namespace sandlot::lifecycle
