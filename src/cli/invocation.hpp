#pragma once

#include <string>

#include "cli/command.hpp"
#include "grade/record.hpp"
#include "scenario/agent.hpp"
#include "value/mask.hpp"

namespace sandlot::cli {

/// This process, once its trials are over.
Invocation describe_invocation(const Arguments& arguments, const Mask& mask);

/// As one would type it.
std::string command_of(const Agent& agent);

}  // namespace sandlot::cli
