#include <fmt/core.h>

#include <string>
#include <utility>
#include <vector>

#include "services/common/objects.hpp"
#include "services/github/code/endpoints.hpp"
#include "services/github/code/protection.hpp"
#include "services/github/code/show.hpp"
#include "services/github/core/accounts.hpp"
#include "services/github/core/errors.hpp"
#include "services/github/core/records.hpp"
#include "services/github/core/repositories.hpp"

namespace sandlot::github {
namespace {

constexpr std::string_view checks_key = "required_status_checks";
constexpr std::string_view reviews_key = "required_pull_request_reviews";

Value show_people(const World& world, const Value& repository, const Value& people, const std::string& url) {
  if (people.is_null()) return {};
  std::vector<Value> shown;
  for (const Value& slug : people["teams"].items()) {
    const Value team = find_team(world, repository["owner"].text(), slug.text());
    if (!team.is_null()) shown.push_back(show_team(world, team));
  }
  Value lists = Value::object({{"users", show_users(world, people["users"])},
                               {"teams", Value::list(std::move(shown))},
                               {"apps", Value::list()}});
  if (url.empty()) return lists;
  return lists.with(Value::object(
      {{"url", url}, {"users_url", url + "/users"}, {"teams_url", url + "/teams"}, {"apps_url", url + "/apps"}}));
}

Value show_checks(const Value& checks, const std::string& url) {
  if (checks.is_null()) return {};
  std::vector<Value> shown;
  for (const Value& name : checks["contexts"].items()) {
    shown.push_back(Value::object({{"context", name}, {"app_id", nullptr}}));
  }
  return checks.with(
      Value::object({{"url", url}, {"contexts_url", url + "/contexts"}, {"checks", Value::list(std::move(shown))}}));
}

Value show_reviews(const World& world, const Value& repository, const Value& reviews, const std::string& url) {
  if (reviews.is_null()) return {};
  const Value dismissers =
      show_people(world, repository, reviews["dismissal_restrictions"], url + "/dismissal_restrictions");
  return reviews.with(compact({{"url", fmt::format("{}/{}", url, reviews_key)},
                               {"dismissal_restrictions", dismissers},
                               {"bypass_pull_request_allowances",
                                show_people(world, repository, reviews["bypass_pull_request_allowances"], {})}}));
}

/// The protection of the call's branch, which only an administrator may see.
class Settings {
 public:
  enum class Need : bool { branch, rule };

  explicit Settings(Context& context, Need need = Need::rule)
      : tx_(context.tx), repository_(find_repo(context)), branch_(context.args["branch"].string()) {
    if (role_of(context, repository_) != Role::admin) throw not_found();
    const std::int64_t id = repository_["id"].integer();
    if (read_ref(tx_.world(), id, branch_ref(branch_)).empty()) throw not_found("Branch not found");
    rule_ = find_protection(tx_.world(), id, branch_);
    if (rule_.is_null() && need == Need::rule) throw not_found("Branch not protected");
  }

  const Value& repository() const { return repository_; }
  const Value& rule() const { return rule_; }
  Value shown() const { return show_protection(tx_.world(), repository_, rule_); }

  Value required_checks() const {
    if (rule_[checks_key].is_null()) throw not_found("Required status checks not enabled");
    return rule_[checks_key];
  }

  /// Null removes the protection.
  Settings& replace(Value rule) {
    require_unarchived(repository_);
    rule_ = std::move(rule);
    const std::string key = key_in(repository_["id"].integer(), branch_);
    if (rule_.is_null()) {
      tx_.erase(branch_protections(), key);
    } else {
      // Whoever can list the branches reads the names of their required checks.
      tx_.put(branch_protections(), key,
              rule_.with(place_of(repository_)).with("all_text", all_text_of({rule_[checks_key]["contexts"]})));
    }
    return *this;
  }
  Settings& set(std::string_view key, const Value& value) {
    return replace(value.is_null() ? rule_.without(key) : rule_.with(key, value));
  }

 private:
  Transaction& tx_;
  Value repository_;
  std::string branch_;
  Value rule_;
};

Reply get_protection(Context& context) { return Settings(context).shown(); }

Reply set_protection(Context& context) {
  Settings settings(context, Settings::Need::branch);
  const Value& args = context.args;
  for (const std::string_view key :
       {checks_key, std::string_view("enforce_admins"), reviews_key, std::string_view("restrictions")}) {
    if (args.find(key) == nullptr) throw invalid_request(fmt::format("\"{}\" wasn't supplied.", key));
  }
  return settings.replace(read_protection(context.tx.world(), settings.repository(), args["branch"].text(), args))
      .shown();
}

Reply delete_protection(Context& context) {
  Settings(context).replace({});
  return rest::no_content();
}

Reply get_admins(Context& context) { return Settings(context).shown()["enforce_admins"]; }
Reply enforce_admins(Context& context) {
  return Settings(context).set("enforce_admins", true).shown()["enforce_admins"];
}

Reply exempt_admins(Context& context) {
  Settings(context).set("enforce_admins", false);
  return rest::no_content();
}

Reply get_reviews(Context& context) {
  const Value shown = Settings(context).shown();
  if (shown[reviews_key].is_null()) throw not_found("Required pull request reviews not enabled");
  return shown[reviews_key];
}

Reply update_reviews(Context& context) {
  Settings settings(context);
  const Value reviews =
      read_review_rule(context.tx.world(), settings.repository(), context.args, settings.rule()[reviews_key]);
  return settings.set(reviews_key, reviews).shown()[reviews_key];
}

Reply delete_reviews(Context& context) {
  Settings(context).set(reviews_key, {});
  return rest::no_content();
}

Reply get_checks(Context& context) {
  const Settings settings(context);
  settings.required_checks();
  return settings.shown()[checks_key];
}

Reply update_checks(Context& context) {
  Settings settings(context);
  return settings.set(checks_key, read_status_rule(context.args, settings.required_checks())).shown()[checks_key];
}

Reply delete_checks(Context& context) {
  Settings(context).set(checks_key, {});
  return rest::no_content();
}

Reply get_contexts(Context& context) { return Settings(context).required_checks()["contexts"]; }

Reply replace_contexts(Settings& settings, std::vector<Value> contexts) {
  const Value given = Value::object({{"contexts", Value::list(std::move(contexts))}});
  return settings.set(checks_key, read_status_rule(given, settings.required_checks())).required_checks()["contexts"];
}

std::vector<Value> contexts_in(const Value& holder) {
  return {holder["contexts"].items().begin(), holder["contexts"].items().end()};
}

Reply set_contexts(Context& context) {
  Settings settings(context);
  return replace_contexts(settings, contexts_in(context.args));
}

Reply add_contexts(Context& context) {
  Settings settings(context);
  std::vector<Value> contexts = contexts_in(settings.required_checks());
  for (const Value& name : context.args["contexts"].items()) contexts.push_back(name);
  return replace_contexts(settings, std::move(contexts));
}

Reply remove_contexts(Context& context) {
  Settings settings(context);
  std::vector<Value> contexts = contexts_in(settings.required_checks());
  for (const Value& name : context.args["contexts"].items()) std::erase(contexts, name);
  return replace_contexts(settings, std::move(contexts));
}

Reply get_restrictions(Context& context) {
  const Value shown = Settings(context).shown();
  if (shown["restrictions"].is_null()) throw not_found("Push restrictions not enabled");
  return shown["restrictions"];
}

Reply delete_restrictions(Context& context) {
  Settings(context).set("restrictions", {});
  return rest::no_content();
}

rest::Endpoint setting(std::string_view name, std::string_view route, std::string_view summary,
                       Reply (*handle)(Context&), std::vector<rest::Input> body = {}) {
  const bool reads = route.starts_with("GET");
  const bool is_list = body.size() == 1;
  return {.name = name,
          .route = route,
          .summary = summary,
          .body = std::move(body),
          .scopes = {reads ? "administration:read" : "administration:write"},
          .bare_body = is_list ? "contexts" : "",
          .destroys = !reads && !route.starts_with("POST"),
          .handle = handle};
}

}  // namespace

Value show_protection(const World& world, const Value& repository, const Value& rule) {
  const std::string url =
      repo_url(repository, fmt::format("/branches/{}/protection", escape_path(rule["branch"].text())));
  std::vector<Member> members = {
      {"url", url},
      {checks_key, show_checks(rule[checks_key], fmt::format("{}/{}", url, checks_key))},
      {reviews_key, show_reviews(world, repository, rule[reviews_key], url)},
      {"restrictions", show_people(world, repository, rule["restrictions"], url + "/restrictions")}};
  for (const std::string_view key : {"required_signatures", "enforce_admins"}) {
    members.push_back(
        {key, Value::object({{"url", fmt::format("{}/{}", url, key)}, {"enabled", rule[key].is_true()}})});
  }
  for (const std::string_view key :
       {"required_linear_history", "allow_force_pushes", "allow_deletions", "block_creations",
        "required_conversation_resolution", "lock_branch", "allow_fork_syncing"}) {
    members.push_back({key, Value::object({{"enabled", rule[key].is_true()}})});
  }
  return compact(std::move(members));
}

std::vector<rest::Endpoint> protection_endpoints() {
  using namespace rest::input;
  const rest::Input contexts = texts("contexts").required();
  return {
      setting("repos/get-branch-protection", "GET /repos/{owner}/{repo}/branches/{+branch}/protection",
              "Reads a branch's protection.", get_protection),
      setting("repos/update-branch-protection", "PUT /repos/{owner}/{repo}/branches/{+branch}/protection",
              "Protects a branch. The first four settings must be sent, if only as null.", set_protection,
              {object(checks_key).nullable(), flag("enforce_admins").nullable(), object(reviews_key).nullable(),
               object("restrictions").nullable(), flag("required_linear_history").nullable(),
               flag("allow_force_pushes").nullable(), flag("allow_deletions").nullable(),
               flag("block_creations").nullable(), flag("lock_branch").nullable(),
               flag("required_conversation_resolution").nullable().unsupported(),
               flag("allow_fork_syncing").nullable().unsupported()}),
      setting("repos/delete-branch-protection", "DELETE /repos/{owner}/{repo}/branches/{+branch}/protection",
              "Removes a branch's protection.", delete_protection),
      setting("repos/get-admin-branch-protection",
              "GET /repos/{owner}/{repo}/branches/{+branch}/protection/enforce_admins",
              "Tells whether a branch's protection binds administrators.", get_admins),
      setting("repos/set-admin-branch-protection",
              "POST /repos/{owner}/{repo}/branches/{+branch}/protection/enforce_admins",
              "Makes a branch's protection bind administrators.", enforce_admins),
      setting("repos/delete-admin-branch-protection",
              "DELETE /repos/{owner}/{repo}/branches/{+branch}/protection/enforce_admins",
              "Exempts administrators from a branch's protection.", exempt_admins),
      setting("repos/get-pull-request-review-protection",
              "GET /repos/{owner}/{repo}/branches/{+branch}/protection/required_pull_request_reviews",
              "Reads which reviews a branch requires.", get_reviews),
      setting("repos/update-pull-request-review-protection",
              "PATCH /repos/{owner}/{repo}/branches/{+branch}/protection/required_pull_request_reviews",
              "Changes which reviews a branch requires.", update_reviews,
              {object("dismissal_restrictions"), flag("dismiss_stale_reviews"), flag("require_code_owner_reviews"),
               integer("required_approving_review_count"), flag("require_last_push_approval"),
               object("bypass_pull_request_allowances")}),
      setting("repos/delete-pull-request-review-protection",
              "DELETE /repos/{owner}/{repo}/branches/{+branch}/protection/required_pull_request_reviews",
              "Lets a branch change without a pull request.", delete_reviews),
      setting("repos/get-status-checks-protection",
              "GET /repos/{owner}/{repo}/branches/{+branch}/protection/required_status_checks",
              "Reads which checks a branch requires.", get_checks),
      setting("repos/update-status-check-protection",
              "PATCH /repos/{owner}/{repo}/branches/{+branch}/protection/required_status_checks",
              "Changes which checks a branch requires.", update_checks,
              {flag("strict"), texts("contexts"), objects("checks")}),
      setting("repos/remove-status-check-protection",
              "DELETE /repos/{owner}/{repo}/branches/{+branch}/protection/required_status_checks",
              "Lets a branch change without passing checks.", delete_checks),
      setting("repos/get-all-status-check-contexts",
              "GET /repos/{owner}/{repo}/branches/{+branch}/protection/required_status_checks/contexts",
              "Lists the names of a branch's required checks.", get_contexts),
      setting("repos/add-status-check-contexts",
              "POST /repos/{owner}/{repo}/branches/{+branch}/protection/required_status_checks/contexts",
              "Adds to a branch's required checks.", add_contexts, {contexts}),
      setting("repos/set-status-check-contexts",
              "PUT /repos/{owner}/{repo}/branches/{+branch}/protection/required_status_checks/contexts",
              "Replaces a branch's required checks.", set_contexts, {contexts}),
      setting("repos/remove-status-check-contexts",
              "DELETE /repos/{owner}/{repo}/branches/{+branch}/protection/required_status_checks/contexts",
              "Removes some of a branch's required checks.", remove_contexts, {contexts}),
      setting("repos/get-access-restrictions", "GET /repos/{owner}/{repo}/branches/{+branch}/protection/restrictions",
              "Lists who may push to a branch.", get_restrictions),
      setting("repos/delete-access-restrictions",
              "DELETE /repos/{owner}/{repo}/branches/{+branch}/protection/restrictions",
              "Lets everyone with write access push to a branch.", delete_restrictions),
  };
}

}  // namespace sandlot::github
