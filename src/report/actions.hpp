#pragma once

#include <string>
#include <string_view>

#include "grade/record.hpp"

/// What GitHub Actions reads in a step's output.
namespace sandlot::report {

/// The runner obeys "::" at the start of a line and "##[" anywhere. One character of each becomes a \u escape, so JSON
/// keeps its meaning.
std::string without_workflow_commands(std::string_view text);

/// A workflow command for each scenario that went wrong, at the check to blame, with regressions first.
std::string annotations(const RunRecord& run);

}  // namespace sandlot::report
