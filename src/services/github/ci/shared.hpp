#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "services/common/rest/api.hpp"
#include "services/github/ci/records.hpp"

/// What the files of this folder share.
namespace sandlot::github {

std::vector<rest::Endpoint> status_endpoints();
std::vector<rest::Endpoint> check_endpoints();
std::vector<rest::Endpoint> workflow_endpoints();
std::vector<rest::Endpoint> run_endpoints();

/// The record whose id is this argument. Refuses with 404.
Value named_in(const Context& context, const Value& repository, const Collection& collection,
               std::string_view argument);
/// That of the argument `workflow_id`, which may be a file's name.
Value named_workflow(const Context& context, const Value& repository);
/// The commit that an argument names. Refuses with GitHub's 422.
std::string commit_in(const Context& context, const Value& repository, std::string_view argument);

/// `fields` has `state` and `context`, and may have `description` and `target_url`.
Value add_status(Transaction& tx, const Value& repository, std::string_view sha, std::string_view creator,
                 const Value& fields);

/// A new record's `id`, place and times.
Value fresh_record(Transaction& tx, const Value& repository, std::string_view kind, Time at);
/// "completed" with the worst conclusion once they all are, and otherwise "queued" or "in_progress".
Value overall_state(const std::vector<Value>& runs);
/// The open pull requests of the repository whose head is this commit, in brief.
Value show_pulls_at(const World& world, const Value& repository, std::string_view sha);
Value show_check_run(const World& world, const Value& repository, const Value& run);
Value show_workflow(const Value& repository, const Value& workflow);
Value show_workflow_run(const World& world, const Value& repository, const Value& run);

}  // namespace sandlot::github
