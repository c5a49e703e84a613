#pragma once

#include <vector>

#include "base/time.hpp"
#include "value/value.hpp"

namespace sandlot::google::calendar {

/// The starts of a series that no longer take place after a change to its times or rules, and for which no new one
/// makes up. It looks at the first 5,000, and leaves out those that have an exception.
std::vector<Time> lost_starts(const Value& before, const Value& after);

}  // namespace sandlot::google::calendar
