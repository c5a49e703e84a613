#pragma once

#include <string>

#include "grade/record.hpp"

/// The verification record: what was run, on what, with which result, and what that does not show.
namespace sandlot::report {

std::string evidence_markdown(const RunRecord& run);
std::string evidence_json(const RunRecord& run);

}  // namespace sandlot::report
