#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "world/service.hpp"

/// What a token allows. Its scopes are a classic token's ("repo") or fine-grained permissions ("issues:write").
namespace sandlot::github {

std::vector<std::string> all_scopes();
bool is_classic(const Actor& actor);
bool reaches_private_repositories(const Actor& actor);
/// The classic scopes that stand for a fine-grained permission, with spaces between.
std::string_view classic_scopes_for(std::string_view permission);

/// Whether the token has a fine-grained permission, one that includes it, or a classic scope that stands for it.
bool has_permission(const Actor& actor, std::string_view permission);
/// Refuses with GitHub's 403 unless it has one of these. For what depends on the request, as "workflows:write" does.
void require_permission(const Actor& actor, const std::vector<std::string>& any_of);

}  // namespace sandlot::github
