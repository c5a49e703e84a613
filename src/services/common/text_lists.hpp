#pragma once

#include <span>

#include "value/value.hpp"

/// Lists of strings, such as ids and addresses, in a time proportional to their length. Order is kept.
namespace sandlot {

/// Each string once, and nothing else.
Value distinct(std::span<const Value> texts);

/// The items of `list` that `others` lacks.
Value items_not_in(const Value& list, const Value& others);

}  // namespace sandlot
