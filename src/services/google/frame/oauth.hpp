#pragma once

#include "services/google/core/part.hpp"

/// Tokens for grants, their revocation, and who they belong to.
namespace sandlot::google {

inline constexpr const char* client_id = "100000000001-agent.apps.googleusercontent.com";

Part oauth_part();
/// Turns Google's older paths for these into the usual ones.
void rewrite_oauth_path(std::vector<std::string>& segments, Value& notes);

}  // namespace sandlot::google
