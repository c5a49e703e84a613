#pragma once

#include <map>
#include <optional>
#include <string>
#include <vector>

#include "cli/command.hpp"
#include "cli/selection.hpp"
#include "scenario/runner.hpp"

/// What a run is held to. Everything throws InvalidInput or SystemFailure.
namespace sandlot::cli {

/// --baseline, or SANDLOT_BASELINE.
std::optional<std::string> baseline_option(const Arguments& arguments);
/// That, if it names a report and not a branch.
std::optional<std::string> baseline_file(const Arguments& arguments);

/// Finds the baselines of `run`, whose suite and source are set, and fills in its `comparison`. Unless one is `wanted`,
/// it is no news that there is none, and a history that cannot be read is no error. Returns the precedents by name.
std::map<std::string, Precedent> compare_suite(const Arguments& arguments, const LoadedSuite& suite, bool wanted,
                                               RunRecord& run);

/// The same for tests that are no scenario files. Each has its name, path and fingerprint, and is given its baseline.
/// `folder` holds them all.
void compare_tests(const Arguments& arguments, std::vector<ScenarioRecord>& tests, const std::string& folder,
                   bool wanted, RunRecord& run);

}  // namespace sandlot::cli
