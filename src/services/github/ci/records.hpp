#pragma once

#include <cstdint>
#include <string_view>
#include <vector>

#include "world/transaction.hpp"

/// What statuses, checks and workflows store.
namespace sandlot::github {

/// Each of these is keyed by `key_in(repo_id, id)`, and has the index "commit": see `on_commit`.
const Collection& statuses();
/// A workflow's job is a check run with a `run_id`.
const Collection& check_runs();
const Collection& check_suites();
const Collection& workflow_runs();
/// By `key_in(repo_id, the file's name)`: those on the default branch, and whether each is on.
const Collection& workflows();

/// A commit's records, oldest first.
std::vector<Value> on_commit(const World& world, const Collection& collection, std::int64_t repo_id,
                             std::string_view sha);
/// Oldest first. A workflow's run has a suite to itself.
std::vector<Value> checks_in_suite(const World& world, const Value& suite_id);
/// Of records that are oldest first, the last with each value of `field`, in the same order.
std::vector<Value> latest_by(const std::vector<Value>& records, std::string_view field);
/// The latest of each name from each app.
std::vector<Value> latest_checks(const std::vector<Value>& runs);

Value save(Transaction& tx, const Collection& collection, const Value& record,
           Authorship authorship = Authorship::direct);

}  // namespace sandlot::github
