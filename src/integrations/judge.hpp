#pragma once

#include <string>
#include <string_view>

#include "grade/criteria.hpp"
#include "grade/scope.hpp"
#include "integrations/anthropic.hpp"
#include "value/mask.hpp"

namespace sandlot::integrations {

/// Shows the model the task, all that happened and the agent's answer. Anything but a plain yes or no is an error, and
/// so is a trial too long to be shown whole.
Result<Ruling> ask_judge(const Model& model, const Mask& mask, std::string_view task, std::string_view question,
                         const Evidence& evidence);

}  // namespace sandlot::integrations
