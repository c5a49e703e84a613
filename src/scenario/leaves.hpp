#pragma once

#include <functional>
#include <string_view>
#include <vector>

#include "value/value.hpp"

/// The scalars in a call's arguments, each under the name of the nearest member that holds it.
namespace sandlot {

std::vector<Member> leaves_of(const Value& value);

Value with_leaves(const Value& value, const std::function<Value(std::string_view name, const Value& leaf)>& change);

}  // namespace sandlot
