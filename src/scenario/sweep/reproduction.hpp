#pragma once

#include <filesystem>

#include "base/result.hpp"
#include "scenario/sweep/fate.hpp"

namespace sandlot::sweep {

/// Writes into `folder` the scenario with the case's fault and the ending's check, and returns the file. It names its
/// agent and its world itself. A scenario with functions in Python cannot be written. Throws SystemFailure.
Result<std::filesystem::path> write_reproduction(const Scenario& scenario, const Case& sweep_case, const Ending& ending,
                                                 std::int64_t seed, const std::filesystem::path& folder);

}  // namespace sandlot::sweep
