#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "value/value.hpp"

/// JSON Pointers as the fragments of references spell them.
namespace sandlot::openapi::load {

/// The keys of "/paths/~1pets~1%7Bid%7D".
std::vector<std::string> pointer_keys(std::string_view fragment);
/// "/" and the key, escaped.
std::string pointer_step(std::string_view key);

/// The text of the value's `$ref`; null if it has none, or has a property of that name.
const Value* reference_in(const Value& value);

/// The most references that may lead one to the next. More are taken for a loop.
inline constexpr int max_hops = 64;

}  // namespace sandlot::openapi::load
