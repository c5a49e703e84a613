#include "services/github/core/accounts.hpp"

#include <fmt/core.h>

#include "base/percent.hpp"
#include "base/text.hpp"
#include "services/common/objects.hpp"
#include "services/common/paging.hpp"
#include "services/github/core/credential.hpp"
#include "services/github/core/records.hpp"
#include "world/view.hpp"

namespace sandlot::github {
namespace {

using expr::Field;
using expr::Shape;

Index by_id() {
  return {"id", [](const Value& record) { return id_key(record["id"].integer()); }};
}

std::string by_email(const Value& user) {
  return user["email"].text().empty() ? "" : to_lower(fmt::format("{} {}", user["email"].text(), user["login"].text()));
}

std::string by_parent(const Value& team) {
  return team["parent_id"].is_null() ? "" : key_in(team["parent_id"].integer(), team["id"].integer());
}

std::string by_user(const Value& membership) {
  return fmt::format("{} {}", to_lower(membership["user"].text()), membership["team_id"].integer());
}

std::vector<Field> account_fields() {
  std::vector<Field> fields{{"id", Shape::integer()}, {"login", login_shape()}};
  declare(fields, Shape::string(), {"type", "name", "company", "blog", "location", "twitter_username", "all_text"});
  declare(fields, Shape::string(vocabulary::email), {"email"});
  declare(fields, Shape::timestamp(), {"created_at", "updated_at"});
  return fields;
}

Value show_simple_team(const World& world, const Value& team) {
  const std::int64_t id = team["id"].integer();
  const Value organization_id = find_organization(world, team["org"].text())["id"];
  const std::string url = api_url(fmt::format("/organizations/{}/team/{}", organization_id.integer(), id));
  return Value::object(
      {{"name", team["name"]},
       {"id", id},
       {"node_id", node_id("T", id)},
       {"slug", team["slug"]},
       {"description", team["description"]},
       {"privacy", team["privacy"]},
       {"notification_setting", team["notification_setting"]},
       {"url", url},
       {"html_url", html_url(fmt::format("/orgs/{}/teams/{}", team["org"].text(), team["slug"].text()))},
       {"members_url", url + "/members{/member}"},
       {"repositories_url", url + "/repos"},
       {"type", "organization"},
       {"organization_id", organization_id},
       {"permission", team["permission"]}});
}

Value active_membership(const World& world, std::string_view organization, std::string_view login) {
  const std::int64_t id = find_organization(world, organization)["id"].integer();
  const Value membership = world.find(memberships(), key_in(id, to_lower(login)));
  return only_if(membership["state"] == "active", membership);
}

}  // namespace

const Collection& users() {
  static const Collection collection = [] {
    auto fields = account_fields();
    fields.insert(fields.end(), {{"bio", Shape::string()}, {"hireable", Shape::boolean()}});
    return Collection{
        .name = "github.users", .fields = fields, .indexes = {by_id(), {"email", by_email}}, .headline = {"login"}};
  }();
  return collection;
}

const Collection& organizations() {
  static const Collection collection = [] {
    auto fields = account_fields();
    declare(fields, Shape::string(), {"description", "billing_email", "default_repository_permission"});
    declare(fields, Shape::boolean(),
            {"members_can_create_repositories", "members_can_create_public_repositories",
             "members_can_create_private_repositories", "members_can_fork_private_repositories"});
    return Collection{.name = "github.organizations", .fields = fields, .indexes = {by_id()}, .headline = {"login"}};
  }();
  return collection;
}

const Collection& memberships() {
  static const Collection collection{.name = "github.memberships",
                                     .fields = {{"org", login_shape()},
                                                {"user", login_shape()},
                                                {"role", Shape::string()},
                                                {"state", Shape::string()}},
                                     .headline = {"org", "user", "role"}};
  return collection;
}

const Collection& teams() {
  static const Collection collection = [] {
    std::vector<Field> fields{{"org", login_shape()}};
    declare(fields, Shape::integer(), {"id", "parent_id"});
    declare(fields, Shape::string(),
            {"name", "slug", "description", "privacy", "notification_setting", "permission", "all_text"});
    declare(fields, Shape::timestamp(), {"created_at", "updated_at"});
    const Index by_slug{"slug", [](const Value& team) {
                          return fmt::format("{}/{}", to_lower(team["org"].text()), team["slug"].text());
                        }};
    return Collection{.name = "github.teams",
                      .fields = fields,
                      .indexes = {by_id(), by_slug, {"parent", by_parent}},
                      .headline = {"org", "slug"}};
  }();
  return collection;
}

const Collection& team_memberships() {
  static const Collection collection{.name = "github.team_memberships",
                                     .fields = {{"org", login_shape()},
                                                {"team_id", Shape::integer()},
                                                {"team", Shape::string()},
                                                {"user", login_shape()},
                                                {"role", Shape::string()}},
                                     .indexes = {{"user", by_user}},
                                     .headline = {"team", "user", "role"}};
  return collection;
}

Value find_user(const World& world, std::string_view login) { return world.find(users(), to_lower(login)); }

Value find_user_by_email(const World& world, std::string_view email) {
  for (const Value& user : records_under(world.index(users(), "email"), to_lower(email) + " ")) {
    if (equals_ignoring_case(user["email"].text(), email)) return user;
  }
  return {};
}

Value find_organization(const World& world, std::string_view login) {
  return world.find(organizations(), to_lower(login));
}

Value find_account(const World& world, std::string_view login) {
  const Value user = find_user(world, login);
  return user.is_null() ? find_organization(world, login) : user;
}

Value find_team(const World& world, std::string_view organization, std::string_view slug) {
  return find_by(world, teams(), "slug", to_lower(fmt::format("{}/{}", organization, slug)));
}

std::string login_of(const World& world, const Actor& actor) {
  const Credential credential = credential_of(world, actor);
  if (credential == Credential::actions) return std::string(actions_bot);
  return credential == Credential::installation || credential == Credential::app ? bot_login(world) : actor.handle;
}

bool is_member(const World& world, std::string_view organization, std::string_view login) {
  return !active_membership(world, organization, login).is_null();
}

bool is_owner(const World& world, std::string_view organization, std::string_view login) {
  return active_membership(world, organization, login)["role"] == "admin";
}

bool is_on_team(const World& world, const Value& team, std::string_view login) {
  if (!is_member(world, team["org"].text(), login)) return false;
  for (const Value& membership : records_under(world.index(team_memberships(), "user"), to_lower(login) + " ")) {
    for (Value id = membership["team_id"]; !id.is_null();
         id = find_by(world, teams(), "id", id_key(id.integer()))["parent_id"]) {
      if (id == team["id"]) return true;
    }
  }
  return false;
}

Value show_user(const World& world, std::string_view login) {
  if (login.empty()) return {};
  Value account = find_account(world, login);
  if (account.is_null()) account = Value::object({{"login", "ghost"}, {"id", 10137}, {"type", "User"}});
  const std::int64_t id = account["id"].integer();
  const std::string name = percent_encode(account["login"].text());
  const std::string url = api_url("/users/" + name);
  return Value::object({{"login", account["login"]},
                        {"id", id},
                        {"node_id", node_id(account["type"].text().substr(0, 1), id)},
                        {"avatar_url", html_url(fmt::format("/avatars/u/{}", id))},
                        {"gravatar_id", ""},
                        {"url", url},
                        {"html_url", html_url("/" + name)},
                        {"followers_url", url + "/followers"},
                        {"following_url", url + "/following{/other_user}"},
                        {"gists_url", url + "/gists{/gist_id}"},
                        {"starred_url", url + "/starred{/owner}{/repo}"},
                        {"subscriptions_url", url + "/subscriptions"},
                        {"organizations_url", url + "/orgs"},
                        {"repos_url", url + "/repos"},
                        {"events_url", url + "/events{/privacy}"},
                        {"received_events_url", url + "/received_events"},
                        {"type", account["type"]},
                        {"user_view_type", "public"},
                        {"site_admin", false}});
}

Value show_users(const World& world, const Value& logins) {
  std::vector<Value> shown;
  shown.reserve(logins.size());
  for (const Value& login : logins.items()) shown.push_back(show_user(world, login.text()));
  return Value::list(std::move(shown));
}

Value show_organization(const Value& organization) {
  const std::int64_t id = organization["id"].integer();
  const std::string url = api_url("/orgs/" + organization["login"].string());
  return Value::object({{"login", organization["login"]},
                        {"id", id},
                        {"node_id", node_id("O", id)},
                        {"url", url},
                        {"repos_url", url + "/repos"},
                        {"events_url", url + "/events"},
                        {"hooks_url", url + "/hooks"},
                        {"issues_url", url + "/issues"},
                        {"members_url", url + "/members{/member}"},
                        {"public_members_url", url + "/public_members{/member}"},
                        {"avatar_url", html_url(fmt::format("/avatars/u/{}", id))},
                        {"description", organization["description"]}});
}

Value show_team(const World& world, const Value& team) {
  const Value parent = find_by(world, teams(), "id", id_key(team["parent_id"].integer()));
  return show_simple_team(world, team).with("parent", parent.is_null() ? parent : show_simple_team(world, parent));
}

}  // namespace sandlot::github
