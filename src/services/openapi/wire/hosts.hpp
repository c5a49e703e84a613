#pragma once

#include <string>
#include <vector>

#include "value/value.hpp"

namespace sandlot::openapi::wire {

/// Of every server that a description names, as `Service::hosts` has them. This machine's own are left out.
std::vector<std::string> hosts_of(const Value& description);

}  // namespace sandlot::openapi::wire
