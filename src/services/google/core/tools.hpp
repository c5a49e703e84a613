#pragma once

#include "world/toolset.hpp"

namespace sandlot::google {

/// For a `one_call_tool` that takes more than its one call.
inline Tool running(Tool tool, Value (*run)(ToolContext&, const Value& args)) {
  tool.run = run;
  return tool;
}

}  // namespace sandlot::google
