#pragma once

#include <string>
#include <string_view>

#include "value/value.hpp"

/// The steps of a JSON Pointer (RFC 6901).
namespace sandlot {

/// With "~0" for "~" and "~1" for "/".
std::string escape_pointer_key(std::string_view key);
std::string unescape_pointer_key(std::string_view token);

/// A member, or an item by its position; null if there is none.
const Value* child_at(const Value& parent, std::string_view key);

}  // namespace sandlot
