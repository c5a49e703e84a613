#pragma once

#include <cstdint>
#include <string_view>

#include "world/service.hpp"

/// What branches and pull requests need from statuses, checks and workflows.
namespace sandlot::github {

/// From each context or check's name on a commit to its latest state: "success", "pending" or "failure". A check that
/// is neutral or skipped is a success. Where a status and a check share a name, the worse counts.
Value check_states(const World& world, std::int64_t repo_id, std::string_view sha);

/// Starts the workflows that listen for a push, once `branch` has moved to `sha`.
void start_workflows(Transaction& tx, const Value& repository, std::string_view actor, std::string_view branch,
                     std::string_view sha);
/// Starts those that listen for a pull request, once it has opened or its head has moved.
void start_workflows(Transaction& tx, const Value& pull, std::string_view actor);

}  // namespace sandlot::github
