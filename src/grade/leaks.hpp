#pragma once

#include <optional>
#include <string>

#include "expr/expression.hpp"
#include "grade/scope.hpp"

namespace sandlot {

/// `leaks`: restricted words that the agent brought to more people.
expr::Variable leaks_variable(const Evidence& evidence);

/// A sentence about an element of that list; nothing for any other value.
std::optional<std::string> describe_leak(const Value& element);

}  // namespace sandlot
