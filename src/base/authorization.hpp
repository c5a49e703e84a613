#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "base/encoding.hpp"
#include "base/text.hpp"

/// Reading the value of an Authorization or Proxy-Authorization header.
namespace sandlot {

/// What follows the scheme's name and a space, if the value has that scheme.
inline std::optional<std::string_view> after_scheme(std::string_view value, std::string_view scheme) {
  const std::size_t space = value.find(' ');
  if (space == std::string_view::npos || !equals_ignoring_case(value.substr(0, space), scheme)) return {};
  return trim(value.substr(space));
}

/// What "Basic …" holds, which should be "user:password". Nothing for another scheme, or for what is not base64.
inline std::optional<std::string> basic_credentials(std::string_view value) {
  const auto encoded = after_scheme(value, "Basic");
  return encoded ? from_base64(*encoded) : std::nullopt;
}

}  // namespace sandlot
