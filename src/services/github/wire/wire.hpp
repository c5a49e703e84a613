#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "services/common/rest/api.hpp"

/// What every request and reply goes through, whatever its operation.
namespace sandlot::github {

inline constexpr std::string_view latest_api_version = "2026-03-10";
inline constexpr std::string_view default_api_version = "2022-11-28";

std::vector<std::string> credentials(const WireRequest& request);
/// With no endpoints yet.
rest::Api empty_api();
/// Revises what the table of routes made of a request, for what it does not hold.
void revise(const WireRequest& request, Call& call);
/// Gives `owner` and `repo` as the repository spells them now, however the request named it.
Value canonical_args(const World& world, const Call& call);
void admit(const World& world, const Call& call, const Actor& actor);

/// Puts what all endpoints share around one's handler: permissions, quotas and conditional requests. The pipeline no
/// longer checks its scopes, since whether they are needed depends on the repository.
void guard(Operation& operation);

Reply spell(const Refusal& refusal, const Operation* operation);
void finish(const Call& call, const Actor& actor, Reply& reply);

std::string token_prefix(const Actor& actor);
Variables environment(const Access& access);
bool is_real_credential(std::string_view name, std::string_view value);

}  // namespace sandlot::github
