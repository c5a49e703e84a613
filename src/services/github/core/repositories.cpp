#include "services/github/core/repositories.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>

#include "base/text.hpp"
#include "services/github/core/accounts.hpp"
#include "services/github/core/credential.hpp"
#include "services/github/core/errors.hpp"
#include "services/github/core/lifecycle.hpp"
#include "services/github/core/permissions.hpp"
#include "services/github/core/records.hpp"

namespace sandlot::github {
namespace {

using expr::Field;
using expr::Shape;

constexpr std::array<std::string_view, 6> role_names{"none", "read", "triage", "write", "maintain", "admin"};

Role role_in(const Value& name) { return parse_role(name.text()).value_or(Role::none); }

Role role_of_bot(const World& world, const Value& repository, std::string_view login) {
  if (find_organization(world, repository["owner"].text()).is_null()) return Role::none;
  const Value own = app(world);
  const Value& chosen = own["repository_ids"];
  if (!chosen.is_null() && !chosen.contains(repository["id"])) return Role::none;
  return login != actions_bot && own["scopes"].contains("administration:write") ? Role::admin : Role::write;
}

Role role_as_member(const World& world, const Value& repository, std::string_view login) {
  const std::string_view owner = repository["owner"].text();
  if (!is_member(world, owner, login)) return Role::none;
  if (is_owner(world, owner, login)) return Role::admin;
  Role role = role_in(find_organization(world, owner)["default_repository_permission"]);
  for (const Value& link : records_under(world.records(team_repositories()), key_in(repository["id"].integer()))) {
    if (role_in(link["role"]) <= role) continue;
    if (is_on_team(world, find_by(world, teams(), "id", id_key(link["team_id"].integer())), login)) {
      role = role_in(link["role"]);
    }
  }
  return role;
}

bool reaches(const World& world, const Actor& actor, const Value& repository) {
  if (const Value grant = grant_of(world, actor); !grant.is_null()) {
    const Value& chosen = grant["repository_ids"];
    return grant["account"] == repository["owner"] && (chosen.is_null() || chosen.contains(repository["id"]));
  }
  return !repository["private"].is_true() || reaches_private_repositories(actor);
}

Role public_role(const Value& repository) { return repository["private"] == false ? Role::read : Role::none; }

std::vector<Field> repository_fields() {
  std::vector<Field> fields{{"owner", login_shape()}, {"topics", Shape::list(Shape::string())}};
  declare(fields, repo_name_shape(), {"full_name", "parent"});
  declare(fields, Shape::integer(), {"id", "parent_id", "source_id"});
  declare(fields, Shape::string(), {"name", "description", "homepage", "language", "visibility", "all_text"});
  declare(fields, Shape::boolean(), {"private", "fork", "is_public"});
  declare(fields, Shape::timestamp(), {"created_at", "updated_at", "pushed_at"});
  for (const auto& [name, value] : default_settings().members()) {
    fields.push_back({name.string(), value.is_bool() ? Shape::boolean() : Shape::string()});
  }
  return fields;
}

void add_urls(std::vector<Member>& members, const Value& repository) {
  static constexpr auto below = std::to_array<std::pair<std::string_view, std::string_view>>({
      {"archive_url", "/{archive_format}{/ref}"},
      {"assignees_url", "/assignees{/user}"},
      {"blobs_url", "/git/blobs{/sha}"},
      {"branches_url", "/branches{/branch}"},
      {"collaborators_url", "/collaborators{/collaborator}"},
      {"comments_url", "/comments{/number}"},
      {"commits_url", "/commits{/sha}"},
      {"compare_url", "/compare/{base}...{head}"},
      {"contents_url", "/contents/{+path}"},
      {"contributors_url", "/contributors"},
      {"deployments_url", "/deployments"},
      {"downloads_url", "/downloads"},
      {"events_url", "/events"},
      {"forks_url", "/forks"},
      {"git_commits_url", "/git/commits{/sha}"},
      {"git_refs_url", "/git/refs{/sha}"},
      {"git_tags_url", "/git/tags{/sha}"},
      {"hooks_url", "/hooks"},
      {"issue_comment_url", "/issues/comments{/number}"},
      {"issue_events_url", "/issues/events{/number}"},
      {"issues_url", "/issues{/number}"},
      {"keys_url", "/keys{/key_id}"},
      {"labels_url", "/labels{/name}"},
      {"languages_url", "/languages"},
      {"merges_url", "/merges"},
      {"milestones_url", "/milestones{/number}"},
      {"notifications_url", "/notifications{?since,all,participating}"},
      {"pulls_url", "/pulls{/number}"},
      {"releases_url", "/releases{/id}"},
      {"stargazers_url", "/stargazers"},
      {"statuses_url", "/statuses/{sha}"},
      {"subscribers_url", "/subscribers"},
      {"subscription_url", "/subscription"},
      {"tags_url", "/tags"},
      {"teams_url", "/teams"},
      {"trees_url", "/git/trees{/sha}"},
  });
  const std::string url = repo_url(repository);
  const std::string page = repo_html_url(repository);
  const std::string_view name = repository["full_name"].text();
  members.insert(members.end(), {{"url", url}, {"html_url", page}, {"svn_url", page}, {"clone_url", page + ".git"}});
  members.push_back({"git_url", fmt::format("git://github.test/{}.git", name)});
  members.push_back({"ssh_url", fmt::format("git@github.test:{}.git", name)});
  for (const auto& [key, path] : below) members.push_back({key, std::string(url).append(path)});
}

}  // namespace

const Collection& repositories() {
  static const Collection collection{
      .name = "github.repositories",
      .fields = repository_fields(),
      .indexes = {{"name", [](const Value& record) { return to_lower(record["full_name"].text()); }}},
      .headline = {"full_name", "visibility"}};
  return collection;
}

const Collection& collaborators() {
  static const Collection collection = [] {
    auto fields = place_fields();
    declare(fields, login_shape(), {"user", "inviter"});
    declare(fields, Shape::string(), {"role", "state"});
    fields.insert(fields.end(), {{"invitation_id", Shape::integer()}, {"invited_at", Shape::timestamp()}});
    return Collection{.name = "github.collaborators", .fields = fields, .headline = {"repo", "user", "role"}};
  }();
  return collection;
}

const Collection& team_repositories() {
  static const Collection collection = [] {
    auto fields = place_fields();
    fields.insert(fields.end(), {{"team_id", Shape::integer()}, {"team", Shape::string()}, {"role", Shape::string()}});
    return Collection{.name = "github.team_repositories", .fields = fields, .headline = {"repo", "team", "role"}};
  }();
  return collection;
}

std::string_view role_name(Role role) { return role_names.at(static_cast<std::size_t>(role)); }

std::optional<Role> parse_role(std::string_view name) {
  if (name == "pull") return Role::read;
  if (name == "push") return Role::write;
  const auto position = static_cast<std::size_t>(std::ranges::find(role_names, name) - role_names.begin());
  if (position == 0 || position == role_names.size()) return {};
  return static_cast<Role>(position);
}

Value repository_by_id(const World& world, std::int64_t id) { return world.find(repositories(), id_key(id)); }

Value repository_named(const World& world, std::string_view full_name) {
  Value current = find_by(world, repositories(), "name", to_lower(full_name));
  if (!current.is_null()) return current;
  return repository_by_id(world, world.find(bookkeeping(), former_name_key(full_name)).integer());
}

Role granted_role(const World& world, const Value& repository, std::string_view login) {
  if (repository.is_null() || login.empty()) return Role::none;
  if (equals_ignoring_case(repository["owner"].text(), login)) return Role::admin;
  if (login.ends_with("[bot]")) return role_of_bot(world, repository, login);
  const Value direct = world.find(collaborators(), key_in(repository["id"].integer(), to_lower(login)));
  return std::max(direct["state"] == "active" ? role_in(direct["role"]) : Role::none,
                  role_as_member(world, repository, login));
}

Role role_of(const World& world, const Value& repository, std::string_view login) {
  return std::max(granted_role(world, repository, login), public_role(repository));
}

Role role_of(const Context& context, const Value& repository) {
  const World& world = context.tx.world();
  if (!reaches(world, context.actor, repository)) return public_role(repository);
  return role_of(world, repository, login_of(context));
}

std::vector<std::string> logins_with(const World& world, const Value& repository, Role least) {
  std::vector<std::string> logins;
  world.records(users()).for_each([&](const Value&, const Value& user) {
    if (user["type"] == "User" && granted_role(world, repository, user["login"].text()) >= least) {
      logins.push_back(user["login"].string());
    }
  });
  return logins;
}

std::string_view author_association(const World& world, const Value& repository, std::string_view login) {
  if (repository["owner"] == login) return "OWNER";
  if (is_member(world, repository["owner"].text(), login)) return "MEMBER";
  return !login.ends_with("[bot]") && granted_role(world, repository, login) > Role::none ? "COLLABORATOR" : "NONE";
}

Value find_repo(const Context& context, Role needed) {
  const std::string name = fmt::format("{}/{}", context.args["owner"].text(), context.args["repo"].text());
  Value repository = repository_named(context.tx.world(), name);
  require_role(context, repository, needed);
  return repository;
}

Value find_repo_to_change(const Context& context, Role needed) {
  Value repository = find_repo(context, needed);
  require_unarchived(repository);
  return repository;
}

void require_role(const Context& context, const Value& repository, Role needed) {
  const Role role = role_of(context, repository);
  if (role == Role::none) throw not_found();
  if (role >= needed) return;
  if (context.actor.handle.empty()) throw Refusal(Reason::no_credential, "the request has no token");
  Refusal refused = needed == Role::write ? not_found() : forbidden("Must have admin rights to Repository.");
  refused.detail = fmt::format("{} has the role {} in {}, and this needs {}", login_of(context), role_name(role),
                               repository["full_name"].text(), role_name(needed));
  throw refused;
}

void require_unarchived(const Value& repository) {
  if (repository["archived"].is_true()) throw forbidden("Repository was archived so is read-only.");
}

void note_push(Transaction& tx, const Value& repository) {
  const std::string key = id_key(repository["id"].integer());
  tx.put(repositories(), key, tx.find(repositories(), key).with("pushed_at", timestamp(tx.now())), Authorship::derived);
}

std::vector<Field> place_fields() {
  return {{"repo_id", Shape::integer()}, {"repo", repo_name_shape()}, {"is_public", Shape::boolean()}};
}

Value place_of(const Value& repository) {
  return Value::object(
      {{"repo_id", repository["id"]}, {"repo", repository["full_name"]}, {"is_public", repository["is_public"]}});
}

std::string repo_url(const Value& repository, std::string_view rest) {
  return api_url(fmt::format("/repos/{}{}", repository["full_name"].text(), rest));
}

std::string repo_html_url(const Value& repository, std::string_view rest) {
  return html_url(fmt::format("/{}{}", repository["full_name"].text(), rest));
}

Value show_repository(const World& world, const Value& repository) {
  const std::int64_t id = repository["id"].integer();
  std::vector<Member> members{{"id", id}, {"node_id", node_id("R", id)}};
  members.reserve(96);
  for (const char* name : {"name", "full_name", "private", "description", "fork", "homepage", "language", "topics",
                           "visibility", "created_at", "updated_at", "pushed_at"}) {
    members.push_back({name, repository[name]});
  }
  members.push_back({"owner", show_user(world, repository["owner"].text())});
  add_urls(members, repository);
  for (const Member& setting : default_settings().members()) {
    members.push_back({setting.key, repository[setting.key.text()]});
  }
  const std::int64_t forks = kept_count(world, id, "forks");
  const std::int64_t stars = kept_count(world, id, "stars");
  const std::int64_t open = kept_count(world, id, "open_issues");
  members.insert(members.end(), {{"forks", forks}, {"forks_count", forks}, {"open_issues", open}});
  members.insert(members.end(), {{"open_issues_count", open}, {"stargazers_count", stars}, {"watchers", stars}});
  members.insert(members.end(), {{"watchers_count", stars}, {"size", 0}, {"has_pages", false}, {"disabled", false}});
  members.insert(members.end(), {{"mirror_url", nullptr}, {"license", nullptr}});
  return Value::object(std::move(members));
}

Value show_permissions(Role role) {
  return Value::object({{"admin", role >= Role::admin},
                        {"maintain", role >= Role::maintain},
                        {"push", role >= Role::write},
                        {"triage", role >= Role::triage},
                        {"pull", role >= Role::read}});
}

}  // namespace sandlot::github
