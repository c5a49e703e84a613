#include "services/github/pulls/merge_rules.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <map>
#include <vector>

#include "base/text.hpp"
#include "services/github/ci/ci.hpp"
#include "services/github/code/protection.hpp"
#include "services/github/core/repositories.hpp"
#include "services/github/git/history.hpp"
#include "services/github/git/merge.hpp"
#include "services/github/pulls/code_owners.hpp"
#include "services/github/pulls/pulls.hpp"
#include "services/github/pulls/reviews.hpp"

namespace sandlot::github {
namespace {

/// The last word of each reviewer who may write to the repository. A comment changes nobody's mind.
std::map<std::string, Value> standing_reviews(const World& world, const Code& code, const Value& pull) {
  std::map<std::string, Value> latest;
  for (const Value& review : reviews_of(world, pull)) {
    if (!is_listed(review["state"].text(), "APPROVED CHANGES_REQUESTED DISMISSED")) continue;
    if (role_of(world, code.repository, review["user"].text()) >= Role::write) latest[review["user"].string()] = review;
  }
  return latest;
}

std::string objection_of_code_owners(const World& world, const Code& code, const Value& pull,
                                     const std::vector<Value>& approvals) {
  for (const Value& owners : code_owners_of(world, code, pull)) {
    const auto is_by_owner = [&](const Value& review) {
      return is_listed_in(world, code.repository, owners, review["user"].text());
    };
    const bool is_own =
        owners["teams"].size() == 0 && owners["users"].size() == 1 && owners["users"].contains(pull["user"]);
    if (is_own || std::ranges::any_of(approvals, is_by_owner)) continue;
    std::vector<std::string> names;
    for (const Value& user : owners["users"].items()) names.push_back(user.string());
    for (const Value& team : owners["teams"].items()) {
      names.push_back(fmt::format("{}/{}", code.repository["owner"].text(), team.text()));
    }
    return fmt::format("Waiting on code owner review from {}.", join(names, " and/or "));
  }
  return {};
}

std::string objection_of_reviews(const World& world, const Code& code, const Value& pull, const Value& rule) {
  const Value& required = rule["required_pull_request_reviews"];
  if (required.is_null()) return {};
  std::vector<Value> approvals;
  std::size_t requests = 0;
  for (const auto& [login, review] : standing_reviews(world, code, pull)) {
    if (review["state"] == "APPROVED") approvals.push_back(review);
    if (review["state"] == "CHANGES_REQUESTED") ++requests;
  }
  if (requests > 0) return count_of(requests, "review") + " requesting changes by reviewers with write access.";
  const std::int64_t needed = required["required_approving_review_count"].integer();
  if (std::ssize(approvals) < needed) {
    return fmt::format("At least {} approving {} required by reviewers with write access.", needed,
                       needed == 1 ? "review is" : "reviews are");
  }
  const auto is_of_last_push = [&](const Value& review) {
    return review["commit_id"] == head_sha(pull) && review["user"] != pull["last_pusher"];
  };
  if (required["require_last_push_approval"].is_true() && std::ranges::none_of(approvals, is_of_last_push)) {
    return fmt::format("New changes require approval from someone other than {} because they were the last pusher.",
                       pull["last_pusher"].text());
  }
  return required["require_code_owner_reviews"].is_true() ? objection_of_code_owners(world, code, pull, approvals) : "";
}

bool is_too_far_behind(const Value& pull, const Value& rule) {
  const Value& checks = rule["required_status_checks"];
  return checks["strict"].is_true() && checks["contexts"].size() > 0 && pull["merge_base"] != pull["base"]["sha"];
}

Value rule_for(const World& world, const Value& pull) {
  return find_protection(world, pull["repo_id"].integer(), pull["base"]["ref"].text());
}

}  // namespace

std::string_view mergeable_state(const World& world, const Code& code, const Value& pull) {
  if (pull["state"] != "open") return "unknown";
  if (!pull["mergeable"].is_true()) return "dirty";
  if (pull["draft"].is_true()) return "draft";
  const Value rule = rule_for(world, pull);
  if (is_too_far_behind(pull, rule)) return "behind";
  if (rule["lock_branch"].is_true() || !objection_of_reviews(world, code, pull, rule).empty() ||
      !objection_to_checks(world, code.id(), rule, head_sha(pull)).empty()) {
    return "blocked";
  }
  const Value states = check_states(world, code.id(), head_sha(pull));
  const auto has_passed = [](const Member& check) { return check.value == "success"; };
  return std::ranges::all_of(states.members(), has_passed) ? "clean" : "unstable";
}

std::string objection_to_merge(const Context& context, const Code& code, const Value& pull, std::string_view method) {
  const World& world = context.tx.world();
  const Value rule = rule_for(world, pull);
  if (rule.is_null() || is_exempt(context, code.repository, rule)) return {};
  std::vector<std::string> objections = {objection_to_writer(context, code.repository, rule)};
  if (method == "merge" && rule["required_linear_history"].is_true()) {
    objections.emplace_back("This branch must not contain merge commits.");
  }
  if (!may_skip_reviews(context, code.repository, rule))
    objections.push_back(objection_of_reviews(world, code, pull, rule));
  // Checks that passed on a branch that is behind do not count, so GitHub calls them expected.
  objections.push_back(objection_to_checks(world, code.id(), rule,
                                           is_too_far_behind(pull, rule) ? std::string(git::no_id) : head_sha(pull)));
  std::erase(objections, "");
  return join(objections, " ");
}

std::optional<std::string> rebase(Code& code, const Value& pull, const Value& committer) {
  git::Objects& objects = code.objects;
  std::string tip = pull["base"]["sha"].string();
  for (const Value& commit : commits_of(code, pull)) {
    if (commit["parents"].size() > 1) continue;
    const std::string onto = objects.tree_of(tip);
    const auto tree =
        git::merge_trees(objects, objects.tree_of(git::first_parent(commit)), onto, commit["tree"].text());
    if (!tree) return std::nullopt;
    if (*tree != onto)
      tip = objects.write_commit({*tree, {tip}, commit["author"], committer, commit["message"].string(), {}});
  }
  if (objects.tree_of(tip) != objects.tree_of(pull["merge_commit_sha"].text())) return std::nullopt;
  return tip;
}

}  // namespace sandlot::github
