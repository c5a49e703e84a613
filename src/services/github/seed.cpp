#include "services/github/seed.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <chrono>

#include "base/rsa.hpp"
#include "base/text.hpp"
#include "services/github/core/accounts.hpp"
#include "services/github/core/credential.hpp"
#include "services/github/core/lifecycle.hpp"
#include "services/github/core/part.hpp"
#include "services/github/core/permissions.hpp"
#include "services/github/core/records.hpp"

namespace sandlot::github {
namespace {

using Words = std::vector<std::string>;

constexpr Duration age_of_accounts = std::chrono::days{730};
constexpr Duration age_of_repositories = std::chrono::days{365};

/// Those of these keys that the entry has, as texts.
Value texts_in(const Node& entry, std::initializer_list<std::string_view> keys) {
  std::vector<Member> members;
  for (const std::string_view key : keys) {
    if (entry[key]) members.push_back({key, entry[key].text()});
  }
  return Value::object(std::move(members));
}

std::string one_of(const Node& node, std::string_view noun, const Words& choices) {
  return choices[node ? node.choice(noun, choices) : 0];
}

Role role_in(const Node& node) {
  return *parse_role(one_of(node, "role", {"read", "triage", "write", "maintain", "admin"}));
}

Value scopes_in(const Node& node, const Value& fallback) {
  if (!node) return fallback;
  const Words known = all_scopes();
  std::vector<Value> scopes;
  for (const Node& scope : node.items()) scopes.emplace_back(one_of(scope, "scope", known));
  return Value::list(std::move(scopes));
}

Words values_of(const Records& records, std::string_view field) {
  Words values;
  records.for_each([&](const Value&, const Value& record) { values.push_back(record[field].string()); });
  return values;
}

Value add_account(Transaction& tx, std::string_view login, std::string_view type, const Value& fields) {
  const std::string created = timestamp(tx.now() - age_of_accounts);
  const Value fresh = Value::object({{"id", next_id(tx, "account")},
                                     {"login", login},
                                     {"type", type},
                                     {"created_at", created},
                                     {"updated_at", created}});
  return save_account(tx, fresh.with(fields));
}

void require_login(const Node& name) {
  const std::string login = name.text();
  const auto fits = [](char c) { return is_ascii_letter(c) || is_ascii_digit(c) || c == '-'; };
  if (login.empty() || login.size() > 39 || !std::ranges::all_of(login, fits)) {
    name.fail(fmt::format("\"{}\" is no login", printable(login)), "use at most 39 letters, digits and hyphens");
  }
}

void seed_users(Transaction& tx, const Node& entries) {
  for (const Person& person : tx.world().blueprint().people) {
    add_account(tx, person.handle, "User", Value::object({{"name", person.name}, {"email", person.email}}));
  }
  add_account(tx, agent_handle, "User", Value::object({{"name", "Agent"}, {"email", "agent@users.github.test"}}));
  add_account(tx, actions_bot, "Bot", {});
  for (const Node& entry : entries.members()) {
    entry.allow_keys({"name", "email", "company", "location", "bio", "blog"});
    const Value fields = texts_in(entry, {"name", "email", "company", "location", "bio", "blog"});
    if (const Value known = find_user(tx.world(), entry.key().text()); !known.is_null()) {
      save_account(tx, known.with(fields));
    } else {
      require_login(entry.key());
      add_account(tx, entry.key().text(), "User", fields);
    }
  }
}

Value seeded_team(const World& world, std::string_view organization, const Node& slug) {
  Value team = find_team(world, organization, slug.text());
  if (!team.is_null()) return team;
  slug.fail(fmt::format("{} has no team \"{}\"", organization, printable(slug.text())),
            suggest(slug.text(), values_of(world.records(teams()), "slug")));
}

void seed_team(Transaction& tx, const Value& organization, const Node& entry) {
  entry.allow_keys({"name", "description", "privacy", "parent", "members", "maintainers"});
  const std::string slug = entry.key().text();
  const std::string_view owner = organization["login"].text();
  if (slug.empty() || slug != slug_of(slug)) entry.key().fail("a team's key is its slug", "use lower-case and hyphens");
  Value fields =
      Value::object(
          {{"name", slug}, {"slug", slug}, {"privacy", one_of(entry["privacy"], "privacy", {"closed", "secret"})}})
          .with(texts_in(entry, {"name", "description"}));
  if (entry["parent"]) fields = fields.with("parent_id", seeded_team(tx.world(), owner, entry["parent"])["id"]);
  const Value team = add_team(tx, organization, fields);
  for (const auto& [key, role] : {std::pair("members", "member"), std::pair("maintainers", "maintainer")}) {
    for (const Node& name : entry[key].items()) {
      const std::string login = seeded_login(tx.world(), name);
      if (!is_member(tx.world(), owner, login)) name.fail(fmt::format("{} is no member of {}", login, owner));
      set_team_member(tx, team, login, role);
    }
  }
}

Value add_organization(Transaction& tx, const Node& name, const Node& entry) {
  require_login(name);
  if (!find_account(tx.world(), name.text()).is_null()) name.fail(fmt::format("the login {} is taken", name.text()));
  const std::string base = one_of(entry["default_repository_permission"], "role", {"read", "none", "write", "admin"});
  Value fields = texts_in(entry, {"name", "description", "email"}).with("default_repository_permission", base);
  for (const char* key : {"members_can_create_repositories", "members_can_create_public_repositories",
                          "members_can_create_private_repositories", "members_can_fork_private_repositories"}) {
    fields = fields.with(key, entry[key].boolean_or(true));
  }
  return add_account(tx, name.text(), "Organization", fields);
}

void seed_organization(Transaction& tx, const Node& entry) {
  entry.allow_keys({"name", "description", "email", "owners", "members", "teams", "default_repository_permission",
                    "members_can_create_repositories", "members_can_create_public_repositories",
                    "members_can_create_private_repositories", "members_can_fork_private_repositories"});
  const Value organization = add_organization(tx, entry.key(), entry);
  if (!entry["members"]) {
    for (const std::string& handle : tx.world().blueprint().actor_handles()) {
      set_membership(tx, organization, handle, "member", "active");
    }
  }
  for (const auto& [key, role] : {std::pair("members", "member"), std::pair("owners", "admin")}) {
    for (const Node& name : entry[key].items()) {
      set_membership(tx, organization, seeded_login(tx.world(), name), role, "active");
    }
  }
  for (const Node& team : entry["teams"].members()) seed_team(tx, organization, team);
}

Value repository_fields(const Node& entry) {
  Value fields = texts_in(entry, {"description", "homepage", "language"});
  for (const auto& [name, value] : default_settings().members()) {
    if (const Node given = entry[name.text()]) {
      fields = fields.with(name.text(), value.is_bool() ? Value(given.boolean()) : Value(given.text()));
    }
  }
  std::vector<Value> topics;
  for (const Node& topic : entry["topics"].items()) topics.emplace_back(topic.text());
  return fields.with("private", entry["private"].boolean_or(true)).with("topics", Value::list(std::move(topics)));
}

Value seed_repository(Transaction& tx, const Node& entry) {
  const std::string full_name = entry.key().text();
  const auto names = split(full_name, '/');
  if (names.size() != 2 || !is_repository_name(names[1])) {
    entry.key().fail(fmt::format("\"{}\" is no repository's name", printable(full_name)), "write it as OWNER/NAME");
  }
  const Value owner = find_account(tx.world(), names[0]);
  if (owner.is_null()) {
    entry.key().fail(fmt::format("there is no user or organisation \"{}\"", printable(names[0])),
                     "add it under `organizations`");
  }
  if (!repository_named(tx.world(), full_name).is_null()) entry.key().fail("another repository has this name");
  Value repository = add_repository(tx, owner["login"].text(), names[1], repository_fields(entry),
                                    seeded_time(tx, entry, age_of_repositories));
  for (const Node& role : entry["collaborators"].members()) {
    set_collaborator(tx, repository, seeded_login(tx.world(), role.key()), role_in(role));
  }
  for (const Node& role : entry["teams"].members()) {
    set_team_role(tx, repository, seeded_team(tx.world(), names[0], role.key()), role_in(role));
  }
  return repository;
}

Value repository_ids(const World& world, const Node& names) {
  if (!names) return {};
  std::vector<Value> ids;
  for (const Node& name : names.items()) {
    ids.push_back(repository_named(world, name.text())["id"]);
    if (!ids.back().is_null()) continue;
    name.fail(fmt::format("there is no repository \"{}\"", printable(name.text())),
              suggest(name.text(), values_of(world.records(repositories()), "full_name")));
  }
  return Value::list(std::move(ids));
}

void seed_credentials(Transaction& tx, const Node& section) {
  const Node own = section["app"];
  own.allow_keys({"id", "slug", "name", "scopes", "repositories", "public_key"});
  if (own["public_key"] && !is_rsa_public_key(own["public_key"].text())) {
    own["public_key"].fail("this is no RSA public key", "give what `openssl rsa -in app.pem -pubout` prints");
  }
  if (own["slug"]) require_login(own["slug"]);
  const Value scopes =
      scopes_in(own["scopes"], Value::list({"actions:write", "checks:write", "contents:write", "issues:write",
                                            "members:read", "metadata:read", "pull_requests:write", "statuses:write"}));
  const Words owners = values_of(tx.world().index(organizations(), "id"), "login");
  tx.put(bookkeeping(), "app",
         Value::object({{"id", own["id"] ? own["id"].integer(1, INT32_MAX) : 1},
                        {"slug", own["slug"].text_or(agent_handle)},
                        {"name", own["name"].text_or("Agent")},
                        {"owner", owners.empty() ? std::string(agent_handle) : owners.front()},
                        {"scopes", scopes},
                        {"repository_ids", repository_ids(tx.world(), own["repositories"])}})
             .with(texts_in(own, {"public_key"})));
  add_account(tx, bot_login(tx.world()), "Bot", {});

  const Node agent = section["agent"];
  agent.allow_keys({"token", "scopes"});
  const std::string token = one_of(agent["token"], "kind of token", {"user", "installation", "actions"});
  tx.put(bookkeeping(), "agent",
         Value::object(
             {{"token", token}, {"scopes", scopes_in(agent["scopes"], token == "user" ? full_scopes() : scopes)}}));
}

Words keys_with(Words own, Words Part::* theirs) {
  for (const Part& part : parts()) own.insert(own.end(), (part.*theirs).begin(), (part.*theirs).end());
  return own;
}

}  // namespace

const Value& full_scopes() {
  static const Value scopes =
      Value::list({"repo", "workflow", "delete_repo", "gist", "admin:org", "admin:repo_hook", "user", "checks:write"});
  return scopes;
}

Time seeded_time(const Transaction& tx, const Node& entry, Duration fallback) {
  return tx.now() - (entry["ago"] ? entry["ago"].duration() : fallback);
}

std::string seeded_login(const World& world, const Node& name) {
  const Value user = find_user(world, name.text());
  if (!user.is_null()) return user["login"].string();
  name.fail(fmt::format("unknown person \"{}\"", printable(name.text())),
            suggest(name.text(), values_of(world.records(users()), "login")));
}

void seed(Transaction& tx, const Node& section) {
  section.allow_keys(keys_with({"users", "organizations", "repositories", "app", "agent"}, &Part::section_keys));
  seed_users(tx, section["users"]);
  for (const Node& entry : section["organizations"].members()) seed_organization(tx, entry);

  Words keys = keys_with({"description", "homepage", "language", "private", "topics", "ago", "collaborators", "teams"},
                         &Part::repository_keys);
  for (const Member& setting : default_settings().members()) keys.push_back(setting.key.string());
  const std::vector<Node> entries = section["repositories"].members();
  std::vector<std::int64_t> ids;
  for (const Node& entry : entries) {
    entry.allow_keys(keys);
    ids.push_back(seed_repository(tx, entry)["id"].integer());
  }
  seed_credentials(tx, section);

  for (const Part& part : parts()) {
    for (std::size_t at = 0; at < entries.size() && part.seed_repository != nullptr; ++at) {
      part.seed_repository(tx, repository_by_id(tx.world(), ids[at]), entries[at]);
    }
    if (part.seed != nullptr) part.seed(tx, section);
  }
}

}  // namespace sandlot::github
