#include "services/common/one_call_tool.hpp"

#include <utility>

namespace sandlot {

Tool one_call_tool(const char* name, const char* operation, Operation::Impact impact, const char* description,
                   std::vector<ToolParameter> parameters, Value (*to_args)(const ToolContext&),
                   Value (*digest)(const World&, const Value& body)) {
  return {.name = name,
          .description = description,
          .parameters = std::move(parameters),
          .operation = operation,
          .impact = impact,
          .to_args = to_args,
          .run = [operation, digest](ToolContext& context, const Value& args) {
            const Value body = context.call(operation, args).body;
            if (digest != nullptr) return digest(context.world, body);
            return body.is_null() ? Value::object({{"done", true}}) : body;
          }};
}

}  // namespace sandlot
