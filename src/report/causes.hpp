#pragma once

#include <string>

#include "grade/record.hpp"

namespace sandlot::report {

/// The checks that name a cause and did not pass, under a line for each cause, the commonest first. Printable; empty if
/// there are none.
std::string causes_text(const RunRecord& run);

}  // namespace sandlot::report
