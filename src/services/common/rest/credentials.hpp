#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "world/call.hpp"

namespace sandlot::rest {

/// What follows a scheme such as "Bearer" in the Authorization header; empty if that has another scheme.
std::string_view authorization(const WireRequest& request, std::string_view scheme);

struct Login {
  std::string user;
  std::string password;
};
/// Of HTTP's Basic scheme.
std::optional<Login> basic_login(const WireRequest& request);

}  // namespace sandlot::rest
