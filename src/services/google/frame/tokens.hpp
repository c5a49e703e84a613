#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "world/service.hpp"

/// Access tokens, refresh tokens and service accounts are all tokens of Sandlot's. The last two have one of the scopes
/// below and no other, and open no API.
namespace sandlot::google {

inline constexpr const char* refresh_scope = "refresh_token";
inline constexpr const char* key_scope = "service_account";

/// Hidden. The tokens that have been revoked.
const Collection& revocations();

/// Whether this is where grants are traded for access tokens.
bool is_token_path(std::string_view path);
std::vector<std::string> credentials(const WireRequest& request);
/// Gives the call's actor short names for scopes, or those of the JWT that a service account signed for itself.
void read_scopes(const WireRequest& request, Call& call);

std::string token_prefix(const Actor& actor);
Value default_scopes(const World& world, std::string_view handle);
/// Refuses a token that has expired, was revoked, or is of the wrong kind for the operation.
void admit_token(const World& world, const Call& call, const Actor& actor);

/// An access token for an hour of the world's time, in return for the context's refresh token or service account.
Actor issue_access(Context& context, std::string_view handle, const Value& scopes);
/// Nothing for a token that lasts for ever, as those do that the server hands out.
std::optional<Time> expiry_of(const Actor& actor);
/// A refresh token and the access tokens that came from it end together.
void revoke(Transaction& tx, const Actor& actor);

}  // namespace sandlot::google
