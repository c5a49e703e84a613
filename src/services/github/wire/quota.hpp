#pragma once

#include <optional>
#include <string_view>

#include "world/service.hpp"

/// GitHub's primary and secondary rate limits. Calls are always counted, and refused only under `rate_limits`.
namespace sandlot::github {

/// "core" or "search".
std::string_view resource_of(const Operation& operation);

/// `{limit, used, remaining, reset}` for a resource.
Value quota_of(const World& world, const Actor& actor, std::string_view resource);
/// That, with its `resource`, as x-ratelimit headers.
void add_quota_headers(Headers& headers, const Value& quota);

void count_call(Transaction& tx, const Operation& operation, const Actor& actor);

/// A bucket that is empty until the window ends, if the caller has used one up.
std::optional<RateLimit> rate_limit(const World& world, const Operation& operation, const Actor& actor,
                                    const Value& args);
/// For a refusal's `data` that comes from such a bucket: the quota, with its `user_id`, if it is a primary limit's.
Value exhausted_quota(const Value& data);

}  // namespace sandlot::github
