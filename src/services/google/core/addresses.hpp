#pragma once

#include <optional>
#include <string>
#include <string_view>

/// Email addresses, as every API reads them.
namespace sandlot::google {

/// Whether it is one address and nothing else: no name, brackets or spaces.
bool is_address(std::string_view text);
/// Trimmed and in lower case, if it is an address whose domain has a dot, as guests and grantees must be.
std::optional<std::string> plain_address(std::string_view text);

}  // namespace sandlot::google
