#pragma once

#include <functional>
#include <optional>

#include "world/service.hpp"

/// What Google's front end does for all its APIs.
namespace sandlot::google {

/// Reads overridden methods, the system parameters and uploads, and leaves the rest to `decode`.
void decode_request(const WireRequest& sent, Call& call, const std::function<void(const WireRequest&, Call&)>& decode);
void finish(const Call& call, const Actor& actor, Reply& reply);
std::optional<RateLimit> rate_limit(const World& world, const Operation& operation, const Actor& actor,
                                    const Value& args);

}  // namespace sandlot::google
