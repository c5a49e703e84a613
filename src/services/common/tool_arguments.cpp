#include "services/common/tool_arguments.hpp"

#include <fmt/core.h>

#include <utility>

namespace sandlot {

Refusal bad_arguments(std::string explanation) { return Refusal("invalid_arguments", std::move(explanation)); }

bool is_meant(const Value& argument) {
  return argument.is_true() || argument.number() != 0 || !argument.text().empty() || argument.size() > 0;
}

void require_companion(const Value& arguments, std::string_view name, std::string_view companion) {
  if (is_meant(arguments[name]) && !is_meant(arguments[companion]))
    throw bad_arguments(fmt::format("`{}` needs `{}`", name, companion));
}

void refuse_both(const Value& arguments, std::string_view one, std::string_view other) {
  if (is_meant(arguments[one]) && is_meant(arguments[other]))
    throw bad_arguments(fmt::format("give `{}` or `{}`, not both", one, other));
}

}  // namespace sandlot
