#pragma once

#include "grade/record.hpp"

namespace sandlot::cli {

/// What is being tested: from Sandlot's own variables, or else GitHub's or GitLab's, or else git. It always has a base
/// branch. Throws InvalidInput.
Revision find_revision();

}  // namespace sandlot::cli
