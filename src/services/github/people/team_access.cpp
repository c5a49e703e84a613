#include <fmt/core.h>

#include <algorithm>

#include "base/text.hpp"
#include "services/github/core/accounts.hpp"
#include "services/github/core/errors.hpp"
#include "services/github/core/lifecycle.hpp"
#include "services/github/core/paging.hpp"
#include "services/github/core/records.hpp"
#include "services/github/people/people.hpp"
#include "services/github/people/teams.hpp"

/// Who is on a team, and which repositories it has.
namespace sandlot::github {
namespace {

using namespace rest::input;

std::string member_key(const Value& team, std::string_view login) {
  return key_in(team["id"].integer(), to_lower(login));
}

/// An owner of the organisation counts as a maintainer of any team that they are on.
std::string_view role_on(const World& world, const Value& team, std::string_view login) {
  const bool maintains = world.find(team_memberships(), member_key(team, login))["role"] == "maintainer";
  return maintains || is_owner(world, team["org"].text(), login) ? "maintainer" : "member";
}

Value show_membership(const World& world, const Value& team, std::string_view login) {
  return Value::object({{"url", fmt::format("{}/memberships/{}", show_team(world, team)["url"].text(), login)},
                        {"role", role_on(world, team, login)},
                        {"state", is_on_team(world, team, login) ? "active" : "pending"}});
}

/// Its own, or that of a team above it.
Role role_of_team(const World& world, Value team, const Value& repository) {
  Role role = Role::none;
  for (; !team.is_null(); team = team_by_id(world, team["parent_id"])) {
    const Value link = world.find(team_repositories(), key_in(repository["id"].integer(), team["id"].integer()));
    role = std::max(role, parse_role(link["role"].text()).value_or(Role::none));
  }
  return role;
}

Value show_team_repository(const World& world, const Value& team, const Value& repository) {
  const Role role = role_of_team(world, team, repository);
  return show_repository(world, repository)
      .with("permissions", show_permissions(role))
      .with("role_name", role_name(role));
}

Reply list_members(Context& context) {
  const World& world = context.tx.world();
  const Value team = named_team(context);
  const std::string_view role = context.args["role"].text();
  std::vector<Value> logins = logins_on(world, team);
  std::erase_if(logins, [&](const Value& login) {
    return !role.empty() && role != "all" && role_on(world, team, login.text()) != role;
  });
  return paged(context, logins, [&](const Value& login) { return show_user(world, login.text()); });
}

Reply get_membership(Context& context) {
  const World& world = context.tx.world();
  const Value team = named_team(context);
  const std::string login = named_user(context)["login"].string();
  if (!is_on_team(world, team, login) && world.find(team_memberships(), member_key(team, login)).is_null())
    throw not_found();
  return show_membership(world, team, login);
}

Reply check_member(Context& context) {
  if (!is_on_team(context.tx.world(), named_team(context), context.args["username"].text())) throw not_found();
  return rest::no_content();
}

Reply put_membership(Context& context) {
  Transaction& tx = context.tx;
  const Value team = named_team(context);
  require_maintainer(context, team);
  const std::string login = named_user(context)["login"].string();
  const Value organization = find_organization(tx.world(), team["org"].text());
  if (tx.find(memberships(), key_in(organization["id"].integer(), to_lower(login))).is_null()) {
    if (!governs(context, organization, "members:write")) {
      throw forbidden("You must be an organization owner to invite someone who is not a member.");
    }
    set_membership(tx, organization, login, "member", "pending");
  }
  set_team_member(tx, team, login, context.args["role"] == "maintainer" ? "maintainer" : "member");
  return show_membership(tx.world(), team, login);
}

Reply add_member(Context& context) {
  if (!is_member(context.tx.world(), named_team(context)["org"].text(), named_user(context)["login"].text())) {
    throw validation_failed("TeamMember", "user", "unaffiliated");
  }
  put_membership(context);
  return rest::no_content();
}

Reply remove_membership(Context& context) {
  const Value team = named_team(context);
  const std::string login = named_user(context)["login"].string();
  if (login != login_of(context)) require_maintainer(context, team);
  context.tx.erase(team_memberships(), member_key(team, login));
  return rest::no_content();
}

Reply list_repositories(Context& context) {
  const World& world = context.tx.world();
  const Value team = named_team(context);
  auto owned = repositories_of(world, team["org"].text());
  std::erase_if(owned, [&](const Value& each) {
    return role_of_team(world, team, each) == Role::none || role_of(context, each) == Role::none;
  });
  return paged(context, owned, [&](const Value& each) { return show_team_repository(world, team, each); });
}

Reply check_repository(Context& context) {
  const Value team = named_team(context);
  const Value repository = find_repo(context);
  if (role_of_team(context.tx.world(), team, repository) == Role::none) throw not_found();
  if (context.notes["headers"]["accept"].text().find(".repository") == std::string_view::npos)
    return rest::no_content();
  return show_team_repository(context.tx.world(), team, repository);
}

Reply put_repository(Context& context) {
  const Value team = named_team(context);
  const Value repository = find_repo(context, Role::admin);
  if (repository["owner"] != team["org"]) throw validation_failed("TeamMember", "repository", "not_owned");
  const Value& asked = context.args["permission"];
  const auto role = parse_role((asked.is_null() ? team["permission"] : asked).text());
  if (!role) throw validation_failed("Team", "permission", "invalid");
  set_team_role(context.tx, repository, team, *role);
  return rest::no_content();
}

Reply remove_repository(Context& context) {
  const Value team = named_team(context);
  const Value repository = find_repo(context);
  if (role_of(context, repository) < Role::admin) require_maintainer(context, team);
  context.tx.erase(team_repositories(), key_in(repository["id"].integer(), team["id"].integer()));
  return rest::no_content();
}

Reply list_teams_of_repository(Context& context) {
  const World& world = context.tx.world();
  const Value repository = find_repo(context, Role::write);
  const auto team_of = [&](const Value& link) { return team_by_id(world, link["team_id"]); };
  auto links = records_under(world.records(team_repositories()), key_in(repository["id"].integer()));
  std::erase_if(links, [&](const Value& link) { return !can_see_team(context, team_of(link)); });
  return paged(context, links, [&](const Value& link) {
    const Role role = *parse_role(link["role"].text());
    const std::string_view name = role == Role::read ? "pull" : role == Role::write ? "push" : role_name(role);
    return show_team(world, team_of(link)).with("permission", name).with("permissions", show_permissions(role));
  });
}

}  // namespace

std::vector<rest::Endpoint> team_access_endpoints() {
  return {
      {.name = "teams/list-members-in-org",
       .route = "GET /orgs/{org}/teams/{team_slug}/members",
       .summary = "Lists the members of a team and of those below it.",
       .query = with_paging({text("role").one_of("member maintainer all")}),
       .scopes = {"members:read"},
       .handle = list_members},
      {.name = "teams/get-membership-for-user-in-org",
       .route = "GET /orgs/{org}/teams/{team_slug}/memberships/{username}",
       .summary = "Gets a user's role on a team.",
       .scopes = {"members:read"},
       .handle = get_membership},
      {.name = "teams/add-or-update-membership-for-user-in-org",
       .route = "PUT /orgs/{org}/teams/{team_slug}/memberships/{username}",
       .summary = "Puts a user on a team. One from outside the organisation is invited to it.",
       .body = {text("role").one_of("member maintainer")},
       .scopes = {"members:write"},
       .handle = put_membership},
      {.name = "teams/remove-membership-for-user-in-org",
       .route = "DELETE /orgs/{org}/teams/{team_slug}/memberships/{username}",
       .summary = "Takes a user off a team.",
       .scopes = {"members:write"},
       .handle = remove_membership},
      {.name = "teams/get-member-legacy",
       .route = "GET /teams/{team_id}/members/{username}",
       .summary = "Answers 204 if a user is on a team, and otherwise 404.",
       .scopes = {"members:read"},
       .handle = check_member},
      {.name = "teams/add-member-legacy",
       .route = "PUT /teams/{team_id}/members/{username}",
       .summary = "Puts a member of the organisation on a team.",
       .scopes = {"members:write"},
       .handle = add_member},
      {.name = "teams/remove-member-legacy",
       .route = "DELETE /teams/{team_id}/members/{username}",
       .summary = "Takes a user off a team.",
       .scopes = {"members:write"},
       .handle = remove_membership},
      {.name = "teams/list-repos-in-org",
       .route = "GET /orgs/{org}/teams/{team_slug}/repos",
       .summary = "Lists a team's repositories.",
       .query = with_paging(),
       .scopes = {"members:read"},
       .handle = list_repositories},
      {.name = "teams/check-permissions-for-repo-in-org",
       .route = "GET /orgs/{org}/teams/{team_slug}/repos/{owner}/{repo}",
       .summary = "Answers 204 if a team has a role in a repository, and otherwise 404.",
       .scopes = {"members:read"},
       .handle = check_repository},
      {.name = "teams/add-or-update-repo-permissions-in-org",
       .route = "PUT /orgs/{org}/teams/{team_slug}/repos/{owner}/{repo}",
       .summary = "Gives a team a role in a repository.",
       .body = {text("permission").about("pull, triage, push, maintain or admin.")},
       .scopes = {"administration:write"},
       .handle = put_repository},
      {.name = "teams/remove-repo-in-org",
       .route = "DELETE /orgs/{org}/teams/{team_slug}/repos/{owner}/{repo}",
       .summary = "Takes away a team's role in a repository.",
       .scopes = {"administration:write"},
       .handle = remove_repository},
      {.name = "repos/list-teams",
       .route = "GET /repos/{owner}/{repo}/teams",
       .summary = "Lists the teams that have a role in a repository.",
       .query = with_paging(),
       .scopes = {"administration:read"},
       .handle = list_teams_of_repository},
  };
}

}  // namespace sandlot::github
