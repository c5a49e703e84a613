#pragma once

#include "cli/command.hpp"
#include "scenario/runner.hpp"

namespace sandlot::cli {

/// Reads the options of `sandlot run`, its scenarios and their baselines. Sets all of `run` that is known before the
/// first trial. Throws InvalidInput or SystemFailure.
RunPlan make_plan(const Arguments& arguments, RunRecord& run);

}  // namespace sandlot::cli
