#pragma once

#include <string_view>
#include <vector>

#include "services/common/rest/api.hpp"

namespace sandlot::github {

std::vector<rest::Endpoint> app_endpoints();

/// The slug under which workflows report their checks.
inline constexpr std::string_view actions_app = "github-actions";

/// GitHub's "integration": that of Actions for its slug, and the world's own app for any other.
Value show_app(const World& world, std::string_view slug);

/// Refuses a JSON web token that the app's key did not sign, or whose claims GitHub would not take.
void require_app_jwt(const World& world, std::string_view jwt);

}  // namespace sandlot::github
