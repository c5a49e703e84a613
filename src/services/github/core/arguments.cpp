#include "services/github/core/arguments.hpp"

#include <fmt/core.h>

#include <string>

#include "services/github/core/errors.hpp"

namespace sandlot::github {

std::optional<Time> time_in(const Context& context, std::string_view name, std::string_view resource) {
  const Value& given = context.args[name];
  if (given.is_null()) return {};
  // GitHub reads a time without a zone as UTC, and a "+" that was not escaped arrives as a space.
  std::string text = given.string();
  if (text.size() > 19 && text[text.size() - 6] == ' ') text[text.size() - 6] = '+';
  if (const auto time = parse_time(text)) return time;
  if (const auto time = parse_time(text + "Z")) return time;
  throw validation_failed(resource, name, "invalid",
                          fmt::format("The {} parameter needs to be in ISO 8601 format: YYYY-MM-DDTHH:MM:SSZ", name));
}

}  // namespace sandlot::github
