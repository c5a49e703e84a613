#include "services/github/apps/apps.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <chrono>

#include "base/text.hpp"
#include "services/common/objects.hpp"
#include "services/github/core/accounts.hpp"
#include "services/github/core/arguments.hpp"
#include "services/github/core/credential.hpp"
#include "services/github/core/errors.hpp"
#include "services/github/core/paging.hpp"
#include "services/github/core/permissions.hpp"
#include "services/github/core/records.hpp"
#include "services/github/core/repositories.hpp"
#include "services/github/people/people.hpp"
#include "world/token.hpp"

namespace sandlot::github {
namespace {

using namespace rest::input;

/// `{"issues": "write"}` from `["issues:write"]`.
Value show_scopes(const Value& scopes) {
  std::vector<Member> members;
  for (const Value& scope : scopes.items()) {
    if (const auto words = split(scope.text(), ':'); words.size() == 2) members.push_back({words[0], words[1]});
  }
  return Value::object(std::move(members));
}

const char* selection_of(const Value& repository_ids) { return repository_ids.is_null() ? "all" : "selected"; }

Value show_installation(const World& world, const Value& organization) {
  const Value own = app(world);
  const std::int64_t id = organization["id"].integer();
  const std::string_view login = organization["login"].text();
  return Value::object({{"id", id},
                        {"account", show_user(world, login)},
                        {"repository_selection", selection_of(own["repository_ids"])},
                        {"access_tokens_url", api_url(fmt::format("/app/installations/{}/access_tokens", id))},
                        {"repositories_url", api_url("/installation/repositories")},
                        {"html_url", html_url(fmt::format("/organizations/{}/settings/installations/{}", login, id))},
                        {"app_id", own["id"]},
                        {"app_slug", own["slug"]},
                        {"target_id", id},
                        {"target_type", "Organization"},
                        {"permissions", show_scopes(own["scopes"])},
                        {"events", Value::list()},
                        {"created_at", organization["created_at"]},
                        {"updated_at", organization["created_at"]},
                        {"single_file_name", nullptr},
                        {"suspended_by", nullptr},
                        {"suspended_at", nullptr}});
}

bool is_installed_in(const World& world, const Value& repository) {
  return granted_role(world, repository, bot_login(world)) > Role::none;
}

Value installed_organization(const Context& context) {
  const std::string key = id_key(context.args["installation_id"].integer());
  Value organization = find_by(context.tx.world(), organizations(), "id", key);
  if (organization.is_null()) throw not_found();
  return organization;
}

Reply get_app(Context& context) {
  const World& world = context.tx.world();
  return show_app(world, {}).with("installations_count", world.records(organizations()).size());
}

Reply get_by_slug(Context& context) {
  const Value& slug = context.args["app_slug"];
  if (slug != actions_app && slug != app(context.tx.world())["slug"]) throw not_found();
  return show_app(context.tx.world(), slug.text());
}

Reply list_installations(Context& context) {
  const World& world = context.tx.world();
  const auto since = time_in(context, "since");
  const auto wanted = [&](const Value& each) { return parse_time(each["created_at"].text()) > since; };
  return paged(context, world.index(organizations(), "id"), {.wanted = wanted}, {},
               [&](const Value& organization) { return show_installation(world, organization); });
}

Reply get_installation(Context& context) {
  return show_installation(context.tx.world(), installed_organization(context));
}
Reply get_for_organization(Context& context) {
  return show_installation(context.tx.world(), named_organization(context));
}

Reply get_for_repository(Context& context) {
  const World& world = context.tx.world();
  const Value repository =
      repository_named(world, fmt::format("{}/{}", context.args["owner"].text(), context.args["repo"].text()));
  if (!is_installed_in(world, repository)) throw not_found();
  return show_installation(world, find_organization(world, repository["owner"].text()));
}

Value asked_scopes(const Context& context) {
  const Actor holder{.scopes = app(context.tx.world())["scopes"]};
  if (context.args["permissions"].size() == 0) return holder.scopes;
  std::vector<Value> scopes;
  for (const auto& [name, level] : context.args["permissions"].members()) {
    scopes.emplace_back(fmt::format("{}:{}", name.text(), level.text()));
    if (!has_permission(holder, scopes.back().text())) {
      throw refusal(422, "The permissions requested are not granted to this installation.");
    }
  }
  if (context.args["permissions"]["metadata"].is_null()) scopes.emplace_back("metadata:read");
  return Value::list(std::move(scopes));
}

std::vector<Value> asked_repositories(const Context& context, const Value& owner) {
  const World& world = context.tx.world();
  std::vector<Value> chosen;
  for (const Value& id : context.args["repository_ids"].items())
    chosen.push_back(repository_by_id(world, id.integer()));
  for (const Value& name : context.args["repositories"].items()) {
    chosen.push_back(repository_named(world, fmt::format("{}/{}", owner.text(), name.text())));
  }
  const auto is_there = [&](const Value& each) { return each["owner"] == owner && is_installed_in(world, each); };
  if (chosen.size() > 500 || !std::ranges::all_of(chosen, is_there)) {
    throw refusal(
        422, "There is at least one repository that does not exist or is not accessible to the parent installation.");
  }
  return chosen;
}

Reply create_token(Context& context) {
  Transaction& tx = context.tx;
  const Value owner = installed_organization(context)["login"];
  std::vector<Value> ids;
  std::vector<Value> shown;
  for (const Value& repository : asked_repositories(context, owner)) {
    ids.push_back(repository["id"]);
    shown.push_back(show_repository(tx.world(), repository));
  }
  const bool is_narrowed = !ids.empty();
  const Actor issued{.handle = context.actor.handle,
                     .graded = context.actor.graded,
                     .scopes = asked_scopes(context),
                     .grant = std::to_string(next_id(tx, "grant"))};
  const std::string expiry = timestamp(tx.now() + std::chrono::hours{1});
  tx.put(bookkeeping(), grant_key(issued.grant.text()),
         compact({{"account", owner},
                  {"repository_ids", only_if(is_narrowed, Value::list(std::move(ids)))},
                  {"expires_at", expiry}}));
  Reply reply = rest::reply(
      201,
      compact({{"token", issued_token(0)},
               {"expires_at", expiry},
               {"permissions", show_scopes(issued.scopes)},
               {"repository_selection", is_narrowed ? "selected" : selection_of(app(tx.world())["repository_ids"])},
               {"repositories", only_if(is_narrowed, Value::list(std::move(shown)))}}));
  reply.issued = {issued};
  return reply;
}

void require_installation(const Context& context) {
  if (credential_of(context.tx.world(), context.actor) == Credential::user) {
    throw forbidden("You must authenticate with an installation access token in order to do this.");
  }
}

Reply revoke_token(Context& context) {
  require_installation(context);
  const Value grant = grant_of(context.tx.world(), context.actor);
  if (grant.is_null()) throw unsupported("revoking the token that the agent was started with");
  context.tx.put(bookkeeping(), grant_key(context.actor.grant.text()), grant.with("revoked", true));
  return rest::no_content();
}

Reply list_repositories(Context& context) {
  require_installation(context);
  const World& world = context.tx.world();
  const auto wanted = [&](const Value& each) { return role_of(context, each) >= Role::write; };
  Reply reply = paged(
      context, world.records(repositories()), {.wanted = wanted}, {},
      [&](const Value& each) { return show_repository(world, each); }, "repositories");
  const bool is_narrowed = grant_of(world, context.actor)["repository_ids"].is_list();
  reply.body =
      reply.body.with("repository_selection", is_narrowed ? "selected" : selection_of(app(world)["repository_ids"]));
  return reply;
}

}  // namespace

Value show_app(const World& world, std::string_view slug) {
  Value own = app(world);
  if (slug == actions_app) own = own.with(Value::object({{"id", 15368}, {"slug", slug}, {"name", "GitHub Actions"}}));
  const std::int64_t id = own["id"].integer();
  const std::string page = html_url("/apps/" + own["slug"].string());
  const Value created = find_account(world, own["owner"].text())["created_at"];
  return Value::object({{"id", id},
                        {"slug", own["slug"]},
                        {"node_id", node_id("A", id)},
                        {"client_id", fmt::format("Iv23li{:014}", id)},
                        {"owner", show_user(world, own["owner"].text())},
                        {"name", own["name"]},
                        {"description", ""},
                        {"external_url", page},
                        {"html_url", page},
                        {"created_at", created},
                        {"updated_at", created},
                        {"permissions", show_scopes(own["scopes"])},
                        {"events", Value::list()}});
}

std::vector<rest::Endpoint> app_endpoints() {
  const std::vector<std::string> as_app{std::string(app_scope)};
  return {
      {.name = "apps/get-authenticated",
       .route = "GET /app",
       .summary = "Gets the app that signed the request.",
       .scopes = as_app,
       .handle = get_app},
      {.name = "apps/get-by-slug", .route = "GET /apps/{app_slug}", .summary = "Gets an app.", .handle = get_by_slug},
      {.name = "apps/list-installations",
       .route = "GET /app/installations",
       .summary = "Lists where the app is installed.",
       .query = with_paging({text("since"), text("outdated").unsupported()}),
       .scopes = as_app,
       .handle = list_installations},
      {.name = "apps/get-installation",
       .route = "GET /app/installations/{installation_id}",
       .summary = "Gets one of the app's installations.",
       .scopes = as_app,
       .handle = get_installation},
      {.name = "apps/get-org-installation",
       .route = "GET /orgs/{org}/installation",
       .summary = "Gets the app's installation on an organisation.",
       .scopes = as_app,
       .handle = get_for_organization},
      {.name = "apps/get-repo-installation",
       .route = "GET /repos/{owner}/{repo}/installation",
       .summary = "Gets the installation that reaches a repository.",
       .scopes = as_app,
       .handle = get_for_repository},
      {.name = "apps/create-installation-access-token",
       .route = "POST /app/installations/{installation_id}/access_tokens",
       .summary = "Issues a token that acts as the app's bot for an hour.",
       .body = {texts("repositories"), integers("repository_ids"), object("permissions")},
       .scopes = as_app,
       .handle = create_token},
      {.name = "apps/revoke-installation-access-token",
       .route = "DELETE /installation/token",
       .summary = "Revokes the caller's installation token.",
       .handle = revoke_token},
      {.name = "apps/list-repos-accessible-to-installation",
       .route = "GET /installation/repositories",
       .summary = "Lists the repositories that an installation token reaches.",
       .query = with_paging(),
       .handle = list_repositories},
  };
}

}  // namespace sandlot::github
