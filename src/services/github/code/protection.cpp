#include "services/github/code/protection.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <utility>
#include <vector>

#include "base/text.hpp"
#include "services/common/objects.hpp"
#include "services/github/ci/ci.hpp"
#include "services/github/core/accounts.hpp"
#include "services/github/core/errors.hpp"
#include "services/github/core/records.hpp"
#include "services/github/core/repositories.hpp"
#include "services/github/git/history.hpp"

namespace sandlot::github {
namespace {

using expr::Shape;

constexpr std::int64_t max_required_reviews = 6;
constexpr std::size_t max_listed = 100;

/// A member of the given kind, or `fallback` if it is absent.
Value member(const Value& given, std::string_view key, Value::Kind kind, const Value& fallback) {
  const Value& value = given[key];
  if (value.is_null()) return fallback;
  if (value.kind() != kind)
    throw invalid_request(fmt::format("For 'properties/{}', it is not {}.", key, describe(kind)));
  if (value.size() > max_listed) throw invalid_request(fmt::format("'{}' has more than {} items.", key, max_listed));
  return value;
}

Value flag(const Value& given, std::string_view key, const Value& old) {
  return member(given, key, Value::Kind::boolean, old[key].is_true());
}

Value read_people(const World& world, const Value& repository, const Value& given) {
  const std::string_view owner = repository["owner"].text();
  if (find_organization(world, owner).is_null()) {
    throw validation_failed("", "", "custom", "Only organization repositories can have users and team restrictions");
  }
  if (given["apps"].size() > 0) throw unsupported("apps in a branch's protection");
  const auto known = [&](std::string_view key, auto&& name_of) {
    std::vector<Value> names;
    const Value listed = member(given, key, Value::Kind::list, {});
    for (const Value& item : listed.items()) {
      names.push_back(name_of(item.text()));
      if (names.back().is_null()) throw validation_failed("ProtectedBranch", key, "invalid");
    }
    return Value::list(std::move(names));
  };
  const Value users = known("users", [&](std::string_view name) { return Value(find_user(world, name)["login"]); });
  const Value teams =
      known("teams", [&](std::string_view name) { return Value(find_team(world, owner, name)["slug"]); });
  return Value::object({{"users", users}, {"teams", teams}});
}

Shape people_shape() {
  return Shape::record("people", {{"users", Shape::list(login_shape())}, {"teams", Shape::list(Shape::string())}});
}

}  // namespace

const Collection& branch_protections() {
  static const Collection collection = [] {
    std::vector<expr::Field> reviews = {{"required_approving_review_count", Shape::integer()}};
    declare(reviews, Shape::boolean(),
            {"dismiss_stale_reviews", "require_code_owner_reviews", "require_last_push_approval"});
    declare(reviews, people_shape(), {"dismissal_restrictions", "bypass_pull_request_allowances"});
    const Shape checks = Shape::record("required_status_checks",
                                       {{"strict", Shape::boolean()}, {"contexts", Shape::list(Shape::string())}});
    std::vector<expr::Field> fields = place_fields();
    declare(fields, Shape::string(), {"branch", "all_text"});
    declare(fields, checks, {"required_status_checks"});
    declare(fields, Shape::record("required_pull_request_reviews", reviews), {"required_pull_request_reviews"});
    declare(fields, people_shape(), {"restrictions"});
    declare(fields, Shape::boolean(),
            {"enforce_admins", "required_linear_history", "allow_force_pushes", "allow_deletions", "block_creations",
             "lock_branch"});
    return Collection{.name = "github.branch_protections", .fields = std::move(fields), .headline = {"repo", "branch"}};
  }();
  return collection;
}

Value find_protection(const World& world, std::int64_t repo_id, std::string_view branch) {
  return world.find(branch_protections(), key_in(repo_id, branch));
}

Value read_status_rule(const Value& given, const Value& old) {
  Value contexts = Value::list();
  const auto add = [&](const Value& context) {
    if (context.text().empty()) throw invalid_request("A status check's context must be a string.");
    if (!contexts.contains(context)) contexts = contexts.appended(context);
  };
  const Value names =
      member(given, "contexts", Value::Kind::list, given["checks"].is_null() ? old["contexts"] : Value());
  const Value checks = member(given, "checks", Value::Kind::list, {});
  for (const Value& name : names.items()) add(name);
  for (const Value& check : checks.items()) {
    if (check["app_id"].integer() > 0) throw unsupported("a required check that must come from one app");
    add(check["context"]);
  }
  return Value::object({{"strict", flag(given, "strict", old)}, {"contexts", contexts}});
}

Value read_review_rule(const World& world, const Value& repository, const Value& given, const Value& old) {
  constexpr std::string_view count_key = "required_approving_review_count";
  const Value count = member(given, count_key, Value::Kind::number, old.is_null() ? Value(1) : old[count_key]);
  if (!count.is_integer() || count.integer() < 0 || count.integer() > max_required_reviews) {
    throw invalid_request(fmt::format("{} must be from 0 to {}.", count_key, max_required_reviews));
  }
  Value rule = Value::object({{count_key, count}});
  for (const std::string_view key :
       {"dismiss_stale_reviews", "require_code_owner_reviews", "require_last_push_approval"}) {
    rule = rule.with(key, flag(given, key, old));
  }
  for (const std::string_view key : {"dismissal_restrictions", "bypass_pull_request_allowances"}) {
    const Value people = member(given, key, Value::Kind::object, old[key]);
    if (people.size() > 0) rule = rule.with(key, read_people(world, repository, people));
  }
  return rule;
}

Value read_protection(const World& world, const Value& repository, std::string_view branch, const Value& body) {
  const Value checks = member(body, "required_status_checks", Value::Kind::object, {});
  const Value reviews = member(body, "required_pull_request_reviews", Value::Kind::object, {});
  const Value pushers = member(body, "restrictions", Value::Kind::object, {});
  Value rule = place_of(repository).with("branch", branch);
  if (!checks.is_null()) rule = rule.with("required_status_checks", read_status_rule(checks, {}));
  if (!reviews.is_null())
    rule = rule.with("required_pull_request_reviews", read_review_rule(world, repository, reviews, {}));
  if (!pushers.is_null()) rule = rule.with("restrictions", read_people(world, repository, pushers));
  for (const std::string_view key : {"enforce_admins", "required_linear_history", "allow_force_pushes",
                                     "allow_deletions", "block_creations", "lock_branch"}) {
    rule = rule.with(key, flag(body, key, {}));
  }
  return rule.with("all_text", all_text_of({rule["required_status_checks"]["contexts"]}));
}

bool is_listed_in(const World& world, const Value& repository, const Value& list, std::string_view login) {
  return list["users"].contains(login) || std::ranges::any_of(list["teams"].items(), [&](const Value& slug) {
           const Value team = find_team(world, repository["owner"].text(), slug.text());
           return !team.is_null() && is_on_team(world, team, login);
         });
}

bool is_exempt(const Context& context, const Value& repository, const Value& rule) {
  return !rule["enforce_admins"].is_true() && role_of(context, repository) == Role::admin;
}

bool may_skip_reviews(const Context& context, const Value& repository, const Value& rule) {
  const Value& reviews = rule["required_pull_request_reviews"];
  return reviews.is_null() || is_exempt(context, repository, rule) ||
         is_listed_in(context.tx.world(), repository, reviews["bypass_pull_request_allowances"], login_of(context));
}

std::string objection_to_writer(const Context& context, const Value& repository, const Value& rule) {
  if (rule["lock_branch"].is_true() && !is_exempt(context, repository, rule))
    return "Cannot change this locked branch.";
  const Value& pushers = rule["restrictions"];
  if (pushers.is_null() || role_of(context, repository) >= Role::maintain ||
      is_listed_in(context.tx.world(), repository, pushers, login_of(context))) {
    return {};
  }
  return "You're not authorized to push to this branch.";
}

std::string objection_to_checks(const World& world, std::int64_t repo_id, const Value& rule, std::string_view sha) {
  const auto required = rule["required_status_checks"]["contexts"].items();
  if (required.empty()) return {};
  const Value found = check_states(world, repo_id, sha);
  std::vector<std::string_view> states;
  std::string_view name;
  for (const Value& context : required) {
    const Value& state = found[context.text()];
    if (state == "success") continue;
    name = context.text();
    states.emplace_back(state.is_null() ? "expected" : state == "pending" ? "pending" : "failing");
  }
  if (states.empty()) return {};
  if (states.size() == 1) return fmt::format("Required status check \"{}\" is {}.", name, states.front());
  const std::string tally = fmt::format("{} of {} required status checks", states.size(), required.size());
  if (std::ranges::count(states, states.front()) != std::ssize(states)) return tally + " have not succeeded.";
  return fmt::format("{} are {}.", tally, states.front());
}

std::string objection_to_push(const Context& context, const Code& code, std::string_view branch,
                              const std::string& before, const std::string& after) {
  const World& world = context.tx.world();
  const Value rule = find_protection(world, code.id(), branch);
  if (rule.is_null()) return {};
  if (before.empty())
    return rule["block_creations"].is_true() ? objection_to_writer(context, code.repository, rule) : "";
  if (after.empty() && !rule["allow_deletions"].is_true()) return "Cannot delete this protected branch";
  if (!after.empty() && !rule["allow_force_pushes"].is_true() && !git::is_ancestor(code.objects, before, after)) {
    return "Cannot force-push to this protected branch";
  }
  std::vector<std::string> objections = {objection_to_writer(context, code.repository, rule)};
  if (!after.empty() && !is_exempt(context, code.repository, rule)) {
    const auto is_merge = [](const Value& commit) { return commit["parents"].size() > 1; };
    if (rule["required_linear_history"].is_true() &&
        std::ranges::any_of(git::commits_between(code.objects, before, after), is_merge)) {
      objections.emplace_back("This branch must not contain merge commits.");
    }
    if (!may_skip_reviews(context, code.repository, rule)) {
      objections.emplace_back("Changes must be made through a pull request.");
    }
    objections.push_back(objection_to_checks(world, code.id(), rule, after));
  }
  std::erase(objections, "");
  return join(objections, " ");
}

}  // namespace sandlot::github
