#pragma once

#include <vector>

#include "world/toolset.hpp"

namespace sandlot {

/// A tool that is one call of `operation`. It returns the reply's body, through `digest` if there is one, and
/// `{done: true}` for a reply without a body. The texts are literals.
Tool one_call_tool(const char* name, const char* operation, Operation::Impact impact, const char* description,
                   std::vector<ToolParameter> parameters, Value (*to_args)(const ToolContext&),
                   Value (*digest)(const World&, const Value& body) = nullptr);

}  // namespace sandlot
