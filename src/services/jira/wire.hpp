#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "world/service.hpp"

/// Jira's side of HTTP: paths, credentials, errors and limits. See `Service` and `rest::Api` for each.
namespace sandlot::jira {

/// Every version of the platform's API has the routes of version 3, and a note of its `version`.
void rewrite_path(std::vector<std::string>& segments, Value& notes);

std::vector<std::string> credentials(const WireRequest& request);
/// Runs after the call is decoded. On a public operation, Jira takes a bad credential for none.
void note_login(const WireRequest& request, Call& call);
void admit(const World& world, const Call& call, const Actor& actor);
std::optional<RateLimit> rate_limit(const World& world, const Operation& operation, const Actor& actor,
                                    const Value& args);

Reply spell(const Refusal& refusal, const Operation* operation);
void finish(const Call& call, const Actor& actor, Reply& reply);

Variables environment(const Access& access);
bool is_real_credential(std::string_view name, std::string_view value);

}  // namespace sandlot::jira
