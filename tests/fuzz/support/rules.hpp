#pragma once

#include <vector>

#include "world/pipeline.hpp"

/// What must hold of any call, however odd. A breach is a finding.
namespace sandlot::fuzz {

void check_reply(const World& before, const Call& call, const Outcome& outcome);

/// Of the entries that `after` has and `before` lacks. Returns the payloads that they send to the agent's app.
std::vector<Value> check_entries(const World& before, const World& after);

}  // namespace sandlot::fuzz
