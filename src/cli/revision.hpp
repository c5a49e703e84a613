#pragma once

#include "grade/record.hpp"
#include "value/value.hpp"

namespace sandlot::cli {

/// What is being tested: from Sandlot's own variables, or else GitHub's or GitLab's, or else git. It always has a base
/// branch. Throws InvalidInput.
Revision find_revision();

/// SANDLOT_PULL_REQUEST. Throws InvalidInput.
std::optional<std::int64_t> named_pull_request();

/// What started the GitHub workflow. Null outside one.
Value github_event();

}  // namespace sandlot::cli
