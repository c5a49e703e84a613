#pragma once

#include <optional>

#include "lifecycle/cases.hpp"
#include "lifecycle/machine.hpp"

namespace sandlot::lifecycle {

/// Takes a case through its phases. Empty if it was interrupted. Safe to call from several threads.
std::optional<TrialRecord> play(const Case& each, const Specs& specs, const PreparedTool& tool, Transcript& transcript);

}  // namespace sandlot::lifecycle
