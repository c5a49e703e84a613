#pragma once

#include <cstdint>
#include <string>
#include <string_view>

#include "world/service.hpp"

/// The world's one GitHub App, and the kinds of credential.
namespace sandlot::github {

inline constexpr std::string_view actions_bot = "github-actions[bot]";
/// The only scope of a credential that stands for the app itself.
inline constexpr std::string_view app_scope = "app";

/// `{id, slug, name, owner, scopes, repository_ids, public_key}`. It is installed on every organisation, under the
/// organisation's id: on all of its repositories if `repository_ids` is null.
Value app(const World& world);
std::string bot_login(const World& world);

/// `{token, scopes}`: what the agent's usual token is.
Value agent_settings(const World& world);

enum class Credential : std::uint8_t { none, user, installation, actions, app };
Credential credential_of(const World& world, const Actor& actor);

/// `{account, repository_ids, expires_at, revoked}` for a token that a call issued, and otherwise null.
Value grant_of(const World& world, const Actor& actor);
std::string grant_key(std::string_view grant);

}  // namespace sandlot::github
