#pragma once

#include "world/step.hpp"

namespace sandlot {

/// Reads `{collection, fields}`, and adds that record to a described service as its `records` would, without a call.
/// It is journaled as `sandlot.record`, and is not the agent's. The reply is the record. Throws InvalidInput.
StepOutcome add_record(const World& world, const Node& request);

}  // namespace sandlot
