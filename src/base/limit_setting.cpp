#include "base/limit_setting.hpp"

#include <fmt/core.h>

#include <cstdlib>

#include "base/diagnostic.hpp"
#include "base/text.hpp"

namespace sandlot {

std::size_t LimitSetting::value() const {
  constexpr std::int64_t largest = 1'000'000'000;
  const char* text = std::getenv(variable);
  if (text == nullptr || *text == '\0') return usual;
  const std::int64_t number = parse_decimal(trim(text)).value_or(0);
  if (number < 1 || number > largest)
    throw InvalidInput(fmt::format("{} must be a whole number from 1 to {}, but is \"{}\"", variable, largest, text));
  return static_cast<std::size_t>(number);
}

}  // namespace sandlot
