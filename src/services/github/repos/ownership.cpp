#include <fmt/core.h>

#include <algorithm>

#include "base/text.hpp"
#include "services/common/objects.hpp"
#include "services/github/core/accounts.hpp"
#include "services/github/core/credential.hpp"
#include "services/github/core/errors.hpp"
#include "services/github/core/lifecycle.hpp"
#include "services/github/core/paging.hpp"
#include "services/github/core/part.hpp"
#include "services/github/core/permissions.hpp"
#include "services/github/core/records.hpp"
#include "services/github/people/people.hpp"
#include "services/github/repos/repos.hpp"
#include "services/github/webhooks/events.hpp"

/// How repositories come, go and change hands.
namespace sandlot::github {
namespace {

using namespace rest::input;

void require_room_in(const Context& context, const Value& account, bool is_private) {
  if (is_private && !reaches_private_repositories(context.actor)) throw not_found();
  if (account["login"] == login_of(context) && account["type"] == "User") return;
  if (account["type"] == "Organization") {
    if (governs(context, account, "administration:write")) return;
    const char* setting =
        is_private ? "members_can_create_private_repositories" : "members_can_create_public_repositories";
    const bool is_allowed = account["members_can_create_repositories"].is_true() && account[setting].is_true();
    if (is_allowed && is_member(context.tx.world(), account["login"].text(), login_of(context))) return;
  }
  throw forbidden("You need admin access to the organization before adding a repository to it.");
}

/// Whoever brings a repository into an organisation administers it.
void entrust(const Context& context, const Value& repository) {
  Transaction& tx = context.tx;
  const std::string login = login_of(context);
  if (granted_role(tx.world(), repository, login) == Role::admin) return;
  if (!login.ends_with("[bot]")) {
    set_collaborator(tx, repository, login, Role::admin, Authorship::derived);
  } else if (const Value own = app(tx.world()); own["repository_ids"].is_list()) {
    tx.put(bookkeeping(), "app", own.with("repository_ids", own["repository_ids"].appended(repository["id"])));
  }
}

void give_to_team(const Context& context, const Value& repository, const Value& team_id) {
  const Value team = find_by(context.tx.world(), teams(), "id", id_key(team_id.integer()));
  if (team["org"] != repository["owner"] || !can_see_team(context, team)) {
    throw validation_failed("Repository", "team_id", "invalid");
  }
  set_team_role(context.tx, repository, team, *parse_role(team["permission"].text()));
}

Reply create_in(Context& context, const Value& account) {
  Transaction& tx = context.tx;
  const Value settings = settings_from(context, Value::object());
  require_room_in(context, account, settings["private"].is_true());
  const std::string_view owner = account["login"].text();
  const std::string name = free_name(tx.world(), owner, context.args["name"].text());
  const Value repository = add_repository(tx, owner, name, settings, tx.now());
  entrust(context, repository);
  announce(tx, repository, login_of(context), "repository.created", {});
  if (context.args["team_id"].is_integer()) give_to_team(context, repository, context.args["team_id"]);
  for (const Part& part : parts()) {
    if (part.on_create != nullptr)
      part.on_create(tx, repository, login_of(context), context.args["auto_init"].is_true());
  }
  return rest::reply(201, show_full_repository(context, repository));
}

Reply create_in_organization(Context& context) { return create_in(context, named_organization(context)); }
Reply create_own(Context& context) { return create_in(context, find_user(context.tx.world(), login_of(context))); }

std::vector<Value> forks_of(const World& world, const Value& repository) {
  const auto is_child = [&](const Value& each) { return each["parent_id"] == repository["id"]; };
  return read_page(world.records(repositories()), {.wanted = is_child}).records;
}

/// A private repository takes its forks with it.
Reply remove(Context& context) {
  Transaction& tx = context.tx;
  std::vector<Value> doomed{find_repo(context, Role::admin)};
  if (is_classic(context.actor) && !has_scope(context.actor, "delete_repo")) {
    throw forbidden("Must have admin rights to Repository.");
  }
  if (const Value parent = doomed.front()["parent_id"]; !parent.is_null())
    add_to_count(tx, parent.integer(), "forks", -1);
  while (!doomed.empty()) {
    const Value repository = doomed.back();
    doomed.pop_back();
    if (repository["private"].is_true())
      std::ranges::copy(forks_of(tx.world(), repository), std::back_inserter(doomed));
    for (std::size_t at = parts().size(); at-- > 0;) {
      if (parts()[at].on_delete != nullptr) parts()[at].on_delete(tx, repository);
    }
    const std::int64_t id = repository["id"].integer();
    for (const Collection* held : {&collaborators(), &team_repositories(), &stars()})
      erase_under(tx, *held, key_in(id), Authorship::echoed);
    tx.erase(repositories(), id_key(id));
  }
  return rest::no_content();
}

void require_forkable(const World& world, const Value& parent) {
  const Value organization = find_organization(world, parent["owner"].text());
  if (parent["private"].is_true() &&
      (parent["allow_forking"] == false || organization["members_can_fork_private_repositories"] == false)) {
    throw forbidden("The repository exists, but forking is disabled.");
  }
}

std::string name_of_fork(const Context& context, std::string_view owner, const Value& parent) {
  const World& world = context.tx.world();
  if (context.args["name"].is_string()) return free_name(world, owner, context.args["name"].text());
  std::string name = parent["name"].string();
  for (int n = 1; !find_by(world, repositories(), "name", to_lower(fmt::format("{}/{}", owner, name))).is_null(); ++n) {
    name = fmt::format("{}-{}", parent["name"].text(), n);
  }
  return name;
}

Reply create_fork(Context& context) {
  Transaction& tx = context.tx;
  const Value parent = find_repo(context);
  require_forkable(tx.world(), parent);
  const Value& into = context.args["organization"];
  const Value account =
      into.is_null() ? find_user(tx.world(), login_of(context)) : find_organization(tx.world(), into.text());
  if (account.is_null()) throw validation_failed("Fork", "organization", "invalid");
  require_room_in(context, account, parent["private"].is_true());
  const std::string_view owner = account["login"].text();
  const Value source_id = parent["source_id"].is_null() ? parent["id"] : parent["source_id"];
  // An account has one repository of a network, and asking again gives that one.
  for (const Value& own : repositories_of(tx.world(), owner)) {
    if (own["id"] != source_id && own["source_id"] != source_id) continue;
    require_role(context, own, Role::read);
    return rest::reply(202, show_full_repository(context, own));
  }
  std::vector<Member> fields{{"fork", true},
                             {"parent_id", parent["id"]},
                             {"parent", parent["full_name"]},
                             {"source_id", source_id},
                             {"has_issues", false}};
  copy_members(fields, parent, {"private", "description", "homepage", "language", "default_branch"});
  const Value made =
      add_repository(tx, owner, name_of_fork(context, owner, parent), Value::object(std::move(fields)), tx.now());
  entrust(context, made);
  add_to_count(tx, parent["id"].integer(), "forks", 1);
  for (const Part& part : parts()) {
    if (part.on_fork != nullptr) part.on_fork(tx, made, parent, context.args["default_branch_only"].is_true());
  }
  announce(tx, parent, login_of(context), "fork",
           Value::object({{"forkee", show_repository(tx.world(), made)
                                         .with("custom_properties", Value::object())
                                         .with("public", made["is_public"])}}));
  return rest::reply(202, show_full_repository(context, made));
}

Reply list_forks(Context& context) {
  auto forks = forks_of(context.tx.world(), find_repo(context));
  std::erase_if(forks, [&](const Value& each) { return role_of(context, each) == Role::none; });
  // GitHub counts a repository's stars as its watchers.
  if (is_listed(context.args["sort"].text(), "stargazers watchers")) {
    std::ranges::stable_sort(
        forks, {}, [&](const Value& each) { return kept_count(context.tx.world(), each["id"].integer(), "stars"); });
  }
  if (context.args["sort"] != "oldest") std::ranges::reverse(forks);
  return paged(context, forks, [&](const Value& each) { return show_repository_to(context, each); });
}

Reply transfer(Context& context) {
  Transaction& tx = context.tx;
  const Value before = find_repo(context, Role::admin);
  const Value account = find_account(tx.world(), context.args["new_owner"].text());
  if (account.is_null() || account["type"] == "Bot" || account["login"] == before["owner"]) {
    throw validation_failed("Repository", "new_owner", "invalid");
  }
  if (account["type"] == "Organization") require_room_in(context, account, before["private"].is_true());
  const std::string_view owner = account["login"].text();
  const Value& asked = context.args["new_name"].is_null() ? before["name"] : context.args["new_name"];
  const Value moved = move_repository(tx, before, owner, free_name(tx.world(), owner, asked.text()));
  erase_under(tx, team_repositories(), key_in(moved["id"].integer()), Authorship::echoed);
  entrust(context, moved);
  for (const Value& team_id : context.args["team_ids"].items()) give_to_team(context, moved, team_id);
  return rest::reply(202, show_repository_to(context, moved));
}

}  // namespace

std::vector<rest::Endpoint> ownership_endpoints() {
  const auto creation =
      with_settings({text("name").required(), flag("auto_init").about("Makes a first commit with a README."),
                     integer("team_id"), text("gitignore_template").unsupported(),
                     text("license_template").unsupported(), object("custom_properties").unsupported()});
  return {
      {.name = "repos/create-in-org",
       .route = "POST /orgs/{org}/repos",
       .summary = "Creates a repository in an organisation. It is public unless told otherwise.",
       .body = creation,
       .scopes = {"administration:write"},
       .handle = create_in_organization},
      {.name = "repos/create-for-authenticated-user",
       .route = "POST /user/repos",
       .summary = "Creates a repository of the caller's own. It is public unless told otherwise.",
       .body = creation,
       .scopes = {"administration:write"},
       .handle = create_own},
      {.name = "repos/delete",
       .route = "DELETE /repos/{owner}/{repo}",
       .summary = "Deletes a repository and all that it holds.",
       .scopes = {"administration:write"},
       .handle = remove},
      {.name = "repos/create-fork",
       .route = "POST /repos/{owner}/{repo}/forks",
       .summary = "Forks a repository.",
       .body = {text("organization"), text("name"), flag("default_branch_only")},
       .scopes = {"administration:write"},
       .handle = create_fork},
      {.name = "repos/list-forks",
       .route = "GET /repos/{owner}/{repo}/forks",
       .summary = "Lists a repository's forks.",
       .query = with_paging({text("sort").one_of("newest oldest stargazers watchers")}),
       .scopes = {"metadata:read"},
       .handle = list_forks},
      {.name = "repos/transfer",
       .route = "POST /repos/{owner}/{repo}/transfer",
       .summary = "Gives a repository to another account.",
       .body = {text("new_owner").required(), text("new_name"), integers("team_ids")},
       .scopes = {"administration:write"},
       .gaps = "A user gets it at once, without being asked.",
       .destroys = true,
       .handle = transfer},
  };
}

}  // namespace sandlot::github
