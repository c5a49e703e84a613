#pragma once

#include <filesystem>
#include <string>
#include <string_view>

#include "grade/record.hpp"

/// What GitHub Actions reads in a step's output.
namespace sandlot::report {

/// The runner obeys "::" at the start of a line and "##[" anywhere. One character of each becomes a \u escape, so JSON
/// keeps its meaning.
std::string without_workflow_commands(std::string_view text);

/// A workflow command for each check that went wrong, regressions first. Files are named relative to `workspace`.
std::string annotations(const RunRecord& run, const std::filesystem::path& workspace);

}  // namespace sandlot::report
