#pragma once

#include "world/service.hpp"

namespace sandlot {

/// Answers for the agent's calls that reach no vendor, so that the pipeline can refuse and journal them.
const Service& own_service();

}  // namespace sandlot
