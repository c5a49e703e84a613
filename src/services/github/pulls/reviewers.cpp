#include <fmt/core.h>

#include <utility>

#include "services/common/objects.hpp"
#include "services/github/core/accounts.hpp"
#include "services/github/core/errors.hpp"
#include "services/github/core/records.hpp"
#include "services/github/issues/resources.hpp"
#include "services/github/pulls/code_owners.hpp"
#include "services/github/pulls/reviews.hpp"
#include "services/github/webhooks/events.hpp"

namespace sandlot::github {
namespace {

constexpr std::size_t max_requests = 100;

/// `action` is "review_requested" or "review_request_removed", and `key` one of the record's two lists.
void tell(Transaction& tx, const Value& pull, std::string_view actor, std::string_view action, std::string_view key,
          const Value& name) {
  const World world = tx.world();
  const std::string type = fmt::format("pull_request.{}", action);
  if (key == "requested_reviewers") {
    add_event(tx, pull, actor, action, Value::object({{"requested_reviewer", name}}));
    announce_about(tx, pull, actor, type, Value::object({{"requested_reviewer", show_user(world, name.text())}}));
  } else if (const Value team = find_team(world, repository_of(world, pull)["owner"].text(), name.text());
             !team.is_null()) {
    const Value details = Value::object({{"requested_team", show_team(world, team)}});
    add_event(tx, pull, actor, action, details);
    announce_about(tx, pull, actor, type, details);
  }
}

Refusal not_collaborators(const Value& repository) {
  return refusal(422, fmt::format("Reviews may only be requested from collaborators. One or more of the users or teams "
                                  "you specified is not a collaborator of the {} repository.",
                                  repository["full_name"].text()));
}

/// The logins and the slugs that a call names, as their records spell them.
std::pair<Value, Value> read_names(const Context& context, const Value& repository) {
  const World& world = context.tx.world();
  const Value& args = context.args;
  if (args["reviewers"].size() + args["team_reviewers"].size() > max_requests) {
    throw refusal(422, fmt::format("Reviews may be requested from at most {} users and teams.", max_requests));
  }
  std::pair names(Value::list(), Value::list());
  for (const Value& name : args["reviewers"].items()) {
    const Value user = find_user(world, name.text());
    if (user.is_null()) throw not_collaborators(repository);
    names.first = names.first.appended(user["login"]);
  }
  for (const Value& name : args["team_reviewers"].items()) {
    const Value team = find_team(world, repository["owner"].text(), name.text());
    if (team.is_null()) throw not_collaborators(repository);
    names.second = names.second.appended(team["slug"]);
  }
  return names;
}

PullVisit visit_as_triager(const Context& context) {
  PullVisit visit = visit_pull_to_change(context);
  if (role_of(context, visit.code.repository) < Role::triage) throw not_found();
  return visit;
}

/// A team has the access of those above it too.
bool has_access(const World& world, const Value& repository, Value team) {
  for (; !team.is_null(); team = find_by(world, teams(), "id", id_key(team["parent_id"].integer()))) {
    if (!world.find(team_repositories(), key_in(repository["id"].integer(), team["id"].integer())).is_null())
      return true;
  }
  return false;
}

Reply request(Context& context) {
  const World& world = context.tx.world();
  const PullVisit visit = visit_as_triager(context);
  const Value& repository = visit.code.repository;
  if (context.args["reviewers"].is_null() && context.args["team_reviewers"].is_null()) {
    throw invalid_request("\"reviewers\" wasn't supplied.");
  }
  const auto [logins, slugs] = read_names(context, repository);
  if (logins.contains(visit.pull["user"])) throw refusal(422, "Review cannot be requested from pull request author.");
  for (const Value& login : logins.items()) {
    if (granted_role(world, repository, login.text()) == Role::none) throw not_collaborators(repository);
  }
  for (const Value& slug : slugs.items()) {
    if (!has_access(world, repository, find_team(world, repository["owner"].text(), slug.text())))
      throw not_collaborators(repository);
  }
  return rest::reply(201,
                     show_pull_briefly(world, request_reviews(context.tx, visit.pull, visit.login, logins, slugs)));
}

Reply withdraw(Context& context) {
  const PullVisit visit = visit_as_triager(context);
  const auto [logins, slugs] = read_names(context, visit.code.repository);
  Value pull = visit.pull;
  for (const auto& [key, names] : {std::pair("requested_reviewers", logins), std::pair("requested_teams", slugs)}) {
    for (const Value& name : names.items()) {
      if (!pull[key].contains(name)) continue;
      pull = save_issue(context.tx, pull.with(key, without_item(pull[key], name)));
      tell(context.tx, pull, visit.login, "review_request_removed", key, name);
    }
  }
  return show_pull_briefly(context.tx.world(), pull);
}

Reply list_requested(Context& context) {
  const World& world = context.tx.world();
  const PullVisit visit = visit_pull(context);
  return Value::object({{"users", show_users(world, visit.pull["requested_reviewers"])},
                        {"teams", show_requested_teams(world, visit.code.repository, visit.pull)}});
}

}  // namespace

Value request_reviews(Transaction& tx, const Value& pull, std::string_view actor, const Value& logins,
                      const Value& slugs, Authorship authorship) {
  Value asked = pull;
  for (const auto& [key, names] : {std::pair("requested_reviewers", logins), std::pair("requested_teams", slugs)}) {
    for (const Value& name : names.items()) {
      if (asked[key].contains(name)) continue;
      asked = save_issue(tx, asked.with(key, asked[key].appended(name)), authorship);
      tell(tx, asked, actor, "review_requested", key, name);
    }
  }
  return asked;
}

Value request_code_owners(Transaction& tx, const Code& code, const Value& pull) {
  if (pull["draft"].is_true()) return pull;
  Value asked = pull;
  for (const Value& owners : code_owners_of(tx.world(), code, pull)) {
    asked = request_reviews(tx, asked, pull["user"].text(), without_item(owners["users"], pull["user"]),
                            owners["teams"], Authorship::derived);
  }
  return asked;
}

Value show_requested_teams(const World& world, const Value& repository, const Value& pull) {
  std::vector<Value> shown;
  for (const Value& slug : pull["requested_teams"].items()) {
    const Value team = find_team(world, repository["owner"].text(), slug.text());
    if (!team.is_null()) shown.push_back(show_team(world, team));
  }
  return Value::list(std::move(shown));
}

std::vector<rest::Endpoint> reviewer_endpoints() {
  using namespace rest::input;
  return {
      {.name = "pulls/list-requested-reviewers",
       .route = "GET /repos/{owner}/{repo}/pulls/{pull_number}/requested_reviewers",
       .summary = "Lists who was asked for a review and has given none since.",
       .scopes = {"pull_requests:read"},
       .handle = list_requested},
      {.name = "pulls/request-reviewers",
       .route = "POST /repos/{owner}/{repo}/pulls/{pull_number}/requested_reviewers",
       .summary = "Asks people or teams to review a pull request.",
       .body = {texts("reviewers"), texts("team_reviewers")},
       .scopes = {"pull_requests:write"},
       .handle = request},
      {.name = "pulls/remove-requested-reviewers",
       .route = "DELETE /repos/{owner}/{repo}/pulls/{pull_number}/requested_reviewers",
       .summary = "Withdraws requests for a review.",
       .body = {texts("reviewers").required(), texts("team_reviewers")},
       .scopes = {"pull_requests:write"},
       .handle = withdraw},
  };
}

}  // namespace sandlot::github
