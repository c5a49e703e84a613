#include "services/github/people/teams.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <map>

#include "base/text.hpp"
#include "services/common/objects.hpp"
#include "services/github/core/accounts.hpp"
#include "services/github/core/errors.hpp"
#include "services/github/core/lifecycle.hpp"
#include "services/github/core/paging.hpp"
#include "services/github/core/records.hpp"
#include "services/github/people/people.hpp"

namespace sandlot::github {
namespace {

using namespace rest::input;

Value organization_of(const World& world, const Value& team) { return find_organization(world, team["org"].text()); }

std::vector<Value> repository_links_of(const World& world, const Value& team) {
  const auto is_its_own = [&](const Value& link) { return link["team_id"] == team["id"]; };
  return read_page(world.records(team_repositories()), {.wanted = is_its_own}).records;
}

std::vector<Value> children_of(const World& world, const Value& team) {
  return records_under(world.index(teams(), "parent"), key_in(team["id"].integer()));
}

std::vector<Value> with_descendants(const World& world, const Value& team) {
  std::vector<Value> family{team};
  for (std::size_t at = 0; at < family.size(); ++at)
    std::ranges::move(children_of(world, family[at]), std::back_inserter(family));
  return family;
}

Value show_full_team(const Context& context, const Value& team) {
  const World& world = context.tx.world();

  return show_team(world, team)
      .with(Value::object({{"created_at", team["created_at"]},
                           {"updated_at", team["updated_at"]},
                           {"members_count", logins_on(world, team).size()},
                           {"repos_count", repository_links_of(world, team).size()},
                           {"organization", show_full_organization(context, organization_of(world, team))}}));
}

Reply list_visible(const Context& context, std::vector<Value> all) {
  std::erase_if(all, [&](const Value& team) { return !can_see_team(context, team); });
  return paged(context, all, [&](const Value& team) { return show_team(context.tx.world(), team); });
}

std::string free_slug(const World& world, const Value& team, std::string_view name) {
  std::string slug = slug_of(name);
  if (slug.empty() || name.size() > 255) throw validation_failed("Team", "name", "invalid");
  const Value other = find_team(world, team["org"].text(), slug);
  if (!other.is_null() && other["id"] != team["id"]) {
    throw validation_failed("Team", "data", "unprocessable", "Name must be unique for this org");
  }
  return slug;
}

Value with_parent(const Context& context, const Value& team) {
  const World& world = context.tx.world();
  const Value* id = context.args.find("parent_team_id");
  const Value* slug = context.args.find("parent_team_slug");
  if (id == nullptr && slug == nullptr) return team;
  if ((id != nullptr ? id : slug)->is_null()) return team.without("parent_id");
  const Value parent = id != nullptr ? team_by_id(world, *id) : find_team(world, team["org"].text(), slug->text());
  if (parent["org"] != team["org"] || !can_see_team(context, parent)) {
    throw validation_failed("Team", "parent_team_id", "invalid");
  }
  // A team has the repositories of its parent, so those who keep the parent decide.
  require_maintainer(context, parent);
  for (Value above = parent; !above.is_null(); above = team_by_id(world, above["parent_id"])) {
    if (above["id"] == team["id"] || above["privacy"] == "secret")
      throw validation_failed("Team", "parent_team_id", "invalid");
  }
  return team.with("parent_id", parent["id"]);
}

Value edited(const Context& context, const Value& before) {
  std::vector<Member> changes{{"updated_at", timestamp(context.tx.now())}};
  copy_members(changes, context.args, {"name", "description", "privacy", "notification_setting", "permission"});
  Value team = with_parent(context, before.with(Value::object(std::move(changes))));
  if (team["name"] != before["name"])
    team = team.with("slug", free_slug(context.tx.world(), team, team["name"].text()));
  const bool has_parent = !team["parent_id"].is_null();
  if (team["privacy"].is_null()) team = team.with("privacy", has_parent ? "closed" : "secret");
  const bool has_children = !team["id"].is_null() && !children_of(context.tx.world(), team).empty();
  if (team["privacy"] == "secret" && (has_parent || has_children)) {
    throw validation_failed("Team", "privacy", "unprocessable", "A nested team can't be secret");
  }
  return team;
}

void dissolve(Transaction& tx, const Value& team) {
  for (const Value& each : with_descendants(tx.world(), team)) {
    erase_under(tx, team_memberships(), key_in(each["id"].integer()), Authorship::echoed);
    for (const Value& link : repository_links_of(tx.world(), each)) {
      tx.erase(team_repositories(), key_in(link["repo_id"].integer(), each["id"].integer()), Authorship::echoed);
    }
    tx.erase(teams(), key_in(organization_of(tx.world(), each)["id"].integer(), each["id"].integer()));
  }
}

Value joined_organization(const Context& context) {
  Value organization = named_organization(context);
  if (!is_inside(context, organization)) throw forbidden("Must have admin rights to Repository.");
  return organization;
}

Reply list_teams(Context& context) {
  const Value organization = joined_organization(context);
  if (context.args["team_type"] == "enterprise") return list_visible(context, {});
  return list_visible(context,
                      records_under(context.tx.world().records(teams()), key_in(organization["id"].integer())));
}

Reply create(Context& context) {
  Transaction& tx = context.tx;
  const Value organization = joined_organization(context);
  const std::string_view owner = organization["login"].text();
  const Value team = add_team(tx, organization, edited(context, Value::object({{"org", owner}})));
  if (is_member(tx.world(), owner, login_of(context))) set_team_member(tx, team, login_of(context), "maintainer");
  for (const Value& name : context.args["maintainers"].items()) {
    if (!is_member(tx.world(), owner, name.text())) throw validation_failed("Team", "maintainers", "invalid");
    set_team_member(tx, team, find_user(tx.world(), name.text())["login"].text(), "maintainer");
  }
  for (const Value& name : context.args["repo_names"].items()) {
    const Value repository = repository_named(tx.world(), name.text());
    if (repository["owner"] != owner || role_of(context, repository) < Role::admin) {
      throw validation_failed("Team", "repo_names", "invalid");
    }
    set_team_role(tx, repository, team, *parse_role(team["permission"].text()));
  }
  return rest::reply(201, show_full_team(context, team));
}

Reply get(Context& context) { return show_full_team(context, named_team(context)); }

Reply update(Context& context) {
  const Value before = named_team(context);
  require_maintainer(context, before);
  return show_full_team(context, save_team(context.tx, edited(context, before)));
}

Reply remove(Context& context) {
  const Value team = named_team(context);
  require_maintainer(context, team);
  dissolve(context.tx, team);
  return rest::no_content();
}

Reply list_children(Context& context) {
  return list_visible(context, children_of(context.tx.world(), named_team(context)));
}

Reply list_own(Context& context) {
  const World& world = context.tx.world();
  const auto wanted = [&](const Value& team) { return is_on_team(world, team, login_of(context)); };
  return paged(context, world.records(teams()), {.wanted = wanted}, {},
               [&](const Value& team) { return show_full_team(context, team); });
}

}  // namespace

Value team_by_id(const World& world, const Value& id) { return find_by(world, teams(), "id", id_key(id.integer())); }

std::vector<Value> logins_on(const World& world, const Value& team) {
  std::map<std::string, Value> by_lower_case;
  for (const Value& each : with_descendants(world, team)) {
    for (const Value& membership : records_under(world.records(team_memberships()), key_in(each["id"].integer()))) {
      const Value& login = membership["user"];
      if (is_member(world, team["org"].text(), login.text())) by_lower_case.emplace(to_lower(login.text()), login);
    }
  }
  std::vector<Value> logins;
  logins.reserve(by_lower_case.size());
  for (const auto& [key, login] : by_lower_case) logins.push_back(login);
  return logins;
}

bool can_see_team(const Context& context, const Value& team) {
  const World& world = context.tx.world();
  const Value organization = organization_of(world, team);
  if (team.is_null() || !is_inside(context, organization)) return false;
  return team["privacy"] != "secret" || governs(context, organization, "members:read") ||
         is_on_team(world, team, login_of(context));
}

Value named_team(const Context& context) {
  const World& world = context.tx.world();
  const Value& args = context.args;
  Value team = args["team_slug"].is_null() ? team_by_id(world, args["team_id"])
                                           : find_team(world, args["org"].text(), args["team_slug"].text());
  if (!can_see_team(context, team)) throw not_found();
  return team;
}

void require_maintainer(const Context& context, const Value& team) {
  const Value own = context.tx.find(team_memberships(), key_in(team["id"].integer(), to_lower(login_of(context))));
  if (own["role"] == "maintainer" || governs(context, organization_of(context.tx.world(), team), "members:write"))
    return;
  throw forbidden("You must be an organization owner or team maintainer to do this.");
}

std::vector<rest::Endpoint> team_endpoints() {
  const rest::Input privacy = text("privacy").one_of("secret closed");
  const rest::Input notifications = text("notification_setting").one_of("notifications_enabled notifications_disabled");
  return {
      {.name = "teams/list",
       .route = "GET /orgs/{org}/teams",
       .summary = "Lists the teams that the caller can see.",
       .query = with_paging({text("team_type").one_of("all enterprise organization")}),
       .scopes = {"members:read"},
       .handle = list_teams},
      {.name = "teams/create",
       .route = "POST /orgs/{org}/teams",
       .summary = "Creates a team, with the caller as a maintainer.",
       .body = {text("name").required(), text("description"), texts("maintainers"), texts("repo_names"), privacy,
                notifications, text("permission").one_of("pull push"), integer("parent_team_id"),
                text("parent_team_slug")},
       .scopes = {"members:write"},
       .handle = create},
      {.name = "teams/get-by-name",
       .route = "GET /orgs/{org}/teams/{team_slug}",
       .summary = "Gets a team.",
       .scopes = {"members:read"},
       .handle = get},
      {.name = "teams/update-in-org",
       .route = "PATCH /orgs/{org}/teams/{team_slug}",
       .summary = "Edits a team.",
       .body = {text("name"), text("description"), privacy, notifications, text("permission").one_of("pull push admin"),
                integer("parent_team_id").nullable(), text("parent_team_slug").nullable()},
       .scopes = {"members:write"},
       .handle = update},
      {.name = "teams/delete-in-org",
       .route = "DELETE /orgs/{org}/teams/{team_slug}",
       .summary = "Deletes a team and those below it.",
       .scopes = {"members:write"},
       .handle = remove},
      {.name = "teams/list-child-in-org",
       .route = "GET /orgs/{org}/teams/{team_slug}/teams",
       .summary = "Lists the teams directly below one.",
       .query = with_paging(),
       .scopes = {"members:read"},
       .handle = list_children},
      {.name = "teams/list-for-authenticated-user",
       .route = "GET /user/teams",
       .summary = "Lists the caller's teams.",
       .query = with_paging(),
       .scopes = {"members:read"},
       .handle = list_own},
  };
}

}  // namespace sandlot::github
