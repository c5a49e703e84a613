#pragma once

#include <string>

#include "value/json.hpp"

namespace sandlot {

/// A string's own text, and anything else as JSON.
inline std::string plain_text(const Value& value) { return value.is_string() ? value.string() : to_json(value); }

}  // namespace sandlot
