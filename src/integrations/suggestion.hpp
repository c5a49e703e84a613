#pragma once

#include <string>
#include <string_view>

#include "grade/record.hpp"
#include "integrations/anthropic.hpp"
#include "value/mask.hpp"

namespace sandlot::integrations {

/// Asks the model which file to change, how and why, given the run's gravest findings and the change's `diff`. The
/// answer is plain text, and no more to be trusted than the agent's. Throws ApiFailure.
std::string suggest_fix(const Model& model, const Mask& mask, const RunRecord& run, std::string_view diff);

}  // namespace sandlot::integrations
