#pragma once

#include <cstdint>
#include <string>
#include <string_view>

#include "services/github/code/store.hpp"

/// What a protected branch allows. An objection is GitHub's sentence, or empty if there is none.
namespace sandlot::github {

/// By `key_in(the repository's id, the branch)`. A rule outlives its branch. It has the members of the request that
/// sets it, with `users` as logins and `teams` as slugs.
const Collection& branch_protections();
/// Null for a branch that is not protected.
Value find_protection(const World& world, std::int64_t repo_id, std::string_view branch);

/// From the body of the request that sets all of it. Refuses what is malformed or not emulated.
Value read_protection(const World& world, const Value& repository, std::string_view branch, const Value& body);
/// Each reads one member of that body, and takes what it leaves out from `old`.
Value read_status_rule(const Value& given, const Value& old);
Value read_review_rule(const World& world, const Value& repository, const Value& given, const Value& old);

/// Whether someone is among the `users` or on one of the `teams` of a list.
bool is_listed_in(const World& world, const Value& repository, const Value& list, std::string_view login);
/// An administrator is, unless the rule has `enforce_admins`.
bool is_exempt(const Context& context, const Value& repository, const Value& rule);
/// Whether the caller needs neither a pull request nor reviews.
bool may_skip_reviews(const Context& context, const Value& repository, const Value& rule);

/// To any write by the caller, even through a pull request: a lock, or a list of who may push.
std::string objection_to_writer(const Context& context, const Value& repository, const Value& rule);
/// To a commit that has not passed the required checks.
std::string objection_to_checks(const World& world, std::int64_t repo_id, const Value& rule, std::string_view sha);
/// To moving a branch without a pull request. `before` is empty to make it, and `after` to delete it.
std::string objection_to_push(const Context& context, const Code& code, std::string_view branch,
                              const std::string& before, const std::string& after);

}  // namespace sandlot::github
