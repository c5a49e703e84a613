#pragma once

#include <optional>
#include <string_view>

#include "world/service.hpp"

namespace sandlot::github {

inline std::string_view text_or(const Value& argument, std::string_view fallback) {
  return argument.is_string() ? argument.text() : fallback;
}

/// An optional argument that is a time. Refuses any other text, naming `resource`.
std::optional<Time> time_in(const Context& context, std::string_view name, std::string_view resource = {});

}  // namespace sandlot::github
