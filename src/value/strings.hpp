#pragma once

#include <string>

#include "value/value.hpp"

namespace sandlot {

/// Every key, string and number in the value, each on a line of its own, so that a check finds a word wherever it is.
std::string strings_in(const Value& value);

}  // namespace sandlot
