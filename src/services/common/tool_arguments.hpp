#pragma once

#include <string>
#include <string_view>

#include "value/value.hpp"
#include "world/refusal.hpp"

/// For tools, so that no argument is dropped in silence. Those that refuse throw a Refusal.
namespace sandlot {

/// To throw. The model reads the explanation.
Refusal bad_arguments(std::string explanation);

/// Models fill in parameters that they do not mean to use with null, "", 0, false, [] or {}.
bool is_meant(const Value& argument);

/// Refuses `name` without `companion`.
void require_companion(const Value& arguments, std::string_view name, std::string_view companion);
void refuse_both(const Value& arguments, std::string_view one, std::string_view other);

}  // namespace sandlot
