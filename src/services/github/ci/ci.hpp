#pragma once

#include <cstdint>
#include <string_view>

#include "world/service.hpp"

/// What branches and pull requests need from statuses, checks and workflows.
namespace sandlot::github {

/// From each context or check's name on a commit to its latest state: "success", "pending" or "failure". A check that
/// is neutral or skipped is a success. Where a status and a check share a name, the worse counts.
Value check_states(const World& world, std::int64_t repo_id, std::string_view sha);

/// Starts the workflows that listen for `event`, "push" or "pull_request". `branch` is the one that has moved to `sha`,
/// and `base` the one that a pull request goes into.
void start_workflows(Context& context, const Value& repository, std::string_view event, std::string_view branch,
                     std::string_view sha, std::string_view base = {});

}  // namespace sandlot::github
