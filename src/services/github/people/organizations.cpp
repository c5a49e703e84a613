#include <fmt/core.h>

#include <algorithm>

#include "base/text.hpp"
#include "services/common/objects.hpp"
#include "services/github/core/accounts.hpp"
#include "services/github/core/credential.hpp"
#include "services/github/core/errors.hpp"
#include "services/github/core/lifecycle.hpp"
#include "services/github/core/paging.hpp"
#include "services/github/core/permissions.hpp"
#include "services/github/core/records.hpp"
#include "services/github/people/people.hpp"

namespace sandlot::github {
namespace {

using namespace rest::input;

bool is_installed_on(const Context& context, const Value& organization) {
  const World& world = context.tx.world();
  if (credential_of(world, context.actor) != Credential::installation) return false;
  const Value grant = grant_of(world, context.actor);
  return grant.is_null() || grant["account"] == organization["login"];
}

Value organization_to_govern(const Context& context, std::string_view permission) {
  Value organization = named_organization(context);
  if (!governs(context, organization, permission)) throw forbidden("You must be an admin to manage this organization.");
  return organization;
}

std::string membership_key(const Value& organization, std::string_view login) {
  return key_in(organization["id"].integer(), to_lower(login));
}

Value find_membership(const Context& context, const Value& organization, std::string_view login) {
  Value membership = context.tx.find(memberships(), membership_key(organization, login));
  if (membership.is_null()) throw not_found();
  return membership;
}

std::vector<Value> members_of(const World& world, const Value& organization) {
  auto all = records_under(world.records(memberships()), key_in(organization["id"].integer()));
  std::erase_if(all, [](const Value& membership) { return membership["state"] != "active"; });
  return all;
}

Value show_membership(const World& world, const Value& membership) {
  const Value organization = show_organization(find_organization(world, membership["org"].text()));
  return Value::object(
      {{"url", fmt::format("{}/memberships/{}", organization["url"].text(), membership["user"].text())},
       {"state", membership["state"]},
       {"role", membership["role"]},
       {"organization_url", organization["url"]},
       {"organization", organization},
       {"user", show_user(world, membership["user"].text())}});
}

void require_another_owner(const World& world, const Value& organization, std::string_view login) {
  if (!is_owner(world, organization["login"].text(), login)) return;
  const auto is_other = [&](const Value& each) { return each["role"] == "admin" && each["user"] != login; };
  if (std::ranges::none_of(members_of(world, organization), is_other)) {
    throw forbidden("You can't remove the last admin of the organization.");
  }
}

/// With the membership go the teams, and whatever was granted in the organisation's repositories.
void expel(Transaction& tx, const Value& organization, std::string_view login) {
  require_another_owner(tx.world(), organization, login);
  const bool was_active = is_member(tx.world(), organization["login"].text(), login);
  tx.erase(memberships(), membership_key(organization, login));
  for (const Value& team : records_under(tx.world().records(teams()), key_in(organization["id"].integer()))) {
    tx.erase(team_memberships(), key_in(team["id"].integer(), to_lower(login)), Authorship::echoed);
  }
  if (!was_active) return;
  for (const Value& repository : repositories_of(tx.world(), organization["login"].text())) {
    tx.erase(collaborators(), key_in(repository["id"].integer(), to_lower(login)), Authorship::echoed);
  }
}

Reply get(Context& context) { return show_full_organization(context, named_organization(context)); }

Reply update(Context& context) {
  const Value organization = organization_to_govern(context, "organization_administration:write");
  std::vector<Member> changes{{"updated_at", timestamp(context.tx.now())}};
  copy_members(
      changes, context.args,
      {"billing_email", "company", "email", "twitter_username", "location", "name", "description", "blog",
       "default_repository_permission", "members_can_create_repositories", "members_can_create_private_repositories",
       "members_can_create_public_repositories", "members_can_fork_private_repositories"});
  return show_full_organization(context,
                                save_account(context.tx, organization.with(Value::object(std::move(changes)))));
}

Reply list_own(Context& context) {
  const auto wanted = [&](const Value& organization) { return is_inside(context, organization); };
  return paged(context, context.tx.world().index(organizations(), "id"), {.wanted = wanted}, {}, show_organization);
}

Reply list_members(Context& context) {
  const World& world = context.tx.world();
  const Value organization = named_organization(context);
  const std::string_view role = context.args["role"].text();
  const bool wants_insecure = context.args["filter"].text().starts_with("2fa");
  auto members = members_of(world, organization);
  std::erase_if(members, [&](const Value& each) { return !role.empty() && role != "all" && each["role"] != role; });
  if (wants_insecure || !is_inside(context, organization)) members.clear();
  return paged(context, members, [&](const Value& each) { return show_user(world, each["user"].text()); });
}

Reply check_member(Context& context) {
  const Value organization = named_organization(context);
  if (!is_inside(context, organization) ||
      !is_member(context.tx.world(), organization["login"].text(), context.args["username"].text())) {
    throw not_found("User does not exist or is not a member of the organization");
  }
  return rest::no_content();
}

Reply remove_member(Context& context) {
  const Value organization = organization_to_govern(context, "members:write");
  const Value user = named_user(context);
  if (is_member(context.tx.world(), organization["login"].text(), user["login"].text())) {
    expel(context.tx, organization, user["login"].text());
  }
  return rest::no_content();
}

Reply get_membership(Context& context) {
  const Value organization = named_organization(context);
  if (!is_inside(context, organization)) {
    throw forbidden(fmt::format("You must be a member of {} to see membership information for {}.",
                                organization["login"].text(), context.args["username"].text()));
  }
  return show_membership(context.tx.world(), find_membership(context, organization, context.args["username"].text()));
}

Reply put_membership(Context& context) {
  const Value organization = organization_to_govern(context, "members:write");
  const std::string login = named_user(context)["login"].string();
  const bool is_admin = context.args["role"] == "admin";
  if (!is_admin) require_another_owner(context.tx.world(), organization, login);
  const bool is_active = is_member(context.tx.world(), organization["login"].text(), login);
  const Value membership =
      set_membership(context.tx, organization, login, is_admin ? "admin" : "member", is_active ? "active" : "pending");
  return show_membership(context.tx.world(), membership);
}

Reply remove_membership(Context& context) {
  const Value organization = organization_to_govern(context, "members:write");
  expel(context.tx, organization,
        find_membership(context, organization, context.args["username"].text())["user"].text());
  return rest::no_content();
}

Reply list_own_memberships(Context& context) {
  const World& world = context.tx.world();
  const Value login = login_of(context);
  const Value& state = context.args["state"];
  const auto wanted = [&](const Value& each) {
    return each["user"] == login && (state.is_null() || each["state"] == state);
  };
  return paged(context, world.records(memberships()), {.wanted = wanted}, {},
               [&](const Value& each) { return show_membership(world, each); });
}

Reply get_own_membership(Context& context) {
  return show_membership(context.tx.world(), find_membership(context, named_organization(context), login_of(context)));
}

Reply accept_membership(Context& context) {
  const Value organization = named_organization(context);
  const Value invited = find_membership(context, organization, login_of(context));
  const Value joined = set_membership(context.tx, organization, login_of(context), invited["role"].text(), "active");
  return show_membership(context.tx.world(), joined);
}

Reply list_outside_collaborators(Context& context) {
  const World& world = context.tx.world();
  const Value organization = organization_to_govern(context, "members:read");
  const std::string_view owner = organization["login"].text();
  const auto owned = repositories_of(world, owner);
  const auto wanted = [&](const Value& user) {
    const std::string_view login = user["login"].text();
    if (user["type"] != "User" || is_member(world, owner, login)) return false;
    if (context.args["filter"].text().starts_with("2fa")) return false;
    return std::ranges::any_of(owned, [&](const Value& each) { return granted_role(world, each, login) > Role::none; });
  };
  return paged(context, world.records(users()), {.wanted = wanted}, {},
               [&](const Value& user) { return show_user(world, user["login"].text()); });
}

std::vector<rest::Input> settings() {
  std::vector inputs{text("default_repository_permission").one_of("read write admin none"),
                     text("members_allowed_repository_creation_type").unsupported(),
                     text("secret_scanning_push_protection_custom_link").unsupported()};
  for (const char* name :
       {"billing_email", "company", "email", "twitter_username", "location", "name", "description", "blog"}) {
    inputs.push_back(text(name));
  }
  for (const char* name : {"members_can_create_repositories", "members_can_create_private_repositories",
                           "members_can_create_public_repositories", "members_can_fork_private_repositories"}) {
    inputs.push_back(flag(name));
  }
  for (const char* name :
       {"has_organization_projects", "has_repository_projects", "members_can_create_internal_repositories",
        "members_can_create_pages", "members_can_create_public_pages", "members_can_create_private_pages",
        "web_commit_signoff_required", "advanced_security_enabled_for_new_repositories",
        "dependabot_alerts_enabled_for_new_repositories", "dependabot_security_updates_enabled_for_new_repositories",
        "dependency_graph_enabled_for_new_repositories", "secret_scanning_enabled_for_new_repositories",
        "secret_scanning_push_protection_enabled_for_new_repositories",
        "secret_scanning_push_protection_custom_link_enabled", "deploy_keys_enabled_for_repositories"}) {
    inputs.push_back(flag(name).unsupported());
  }
  return inputs;
}

}  // namespace

Value named_organization(const Context& context) {
  Value organization = find_organization(context.tx.world(), context.args["org"].text());
  if (organization.is_null()) throw not_found();
  return organization;
}

bool is_inside(const Context& context, const Value& organization) {
  return is_installed_on(context, organization) ||
         is_member(context.tx.world(), organization["login"].text(), login_of(context));
}

bool governs(const Context& context, const Value& organization, std::string_view permission) {
  if (is_installed_on(context, organization)) return has_permission(context.actor, permission);
  return is_owner(context.tx.world(), organization["login"].text(), login_of(context));
}

Value show_full_organization(const Context& context, const Value& organization) {
  const auto owned = repositories_of(context.tx.world(), organization["login"].text());
  const auto hidden = std::ranges::count_if(owned, [](const Value& each) { return each["private"].is_true(); });
  std::vector<Member> members{{"type", "Organization"},
                              {"html_url", html_url("/" + organization["login"].string())},
                              {"is_verified", false},
                              {"has_organization_projects", false},
                              {"has_repository_projects", false},
                              {"public_repos", std::ssize(owned) - hidden},
                              {"public_gists", 0},
                              {"followers", 0},
                              {"following", 0},
                              {"archived_at", nullptr}};
  copy_members(members, organization,
               {"name", "company", "blog", "location", "email", "twitter_username", "created_at", "updated_at"});
  if (governs(context, organization, "organization_administration:read")) {
    members.insert(members.end(), {{"total_private_repos", hidden}, {"owned_private_repos", hidden}});
    copy_members(members, organization,
                 {"billing_email", "default_repository_permission", "members_can_create_repositories",
                  "members_can_create_public_repositories", "members_can_create_private_repositories",
                  "members_can_fork_private_repositories"});
  }
  return show_organization(organization).with(Value::object(std::move(members)));
}

std::vector<rest::Endpoint> organization_endpoints() {
  const rest::Input filter = text("filter").one_of("2fa_disabled 2fa_insecure all");
  return {
      {.name = "orgs/get",
       .route = "GET /orgs/{org}",
       .summary = "Gets an organisation.",
       .is_public = true,
       .handle = get},
      {.name = "orgs/update",
       .route = "PATCH /orgs/{org}",
       .summary = "Edits an organisation's profile, and what its members may do.",
       .body = settings(),
       .scopes = {"organization_administration:write"},
       .handle = update},
      {.name = "orgs/list-for-authenticated-user",
       .route = "GET /user/orgs",
       .summary = "Lists the caller's organisations.",
       .query = with_paging(),
       .handle = list_own},
      {.name = "orgs/list-members",
       .route = "GET /orgs/{org}/members",
       .summary = "Lists an organisation's members. Outsiders see none.",
       .query = with_paging({filter, text("role").one_of("all admin member")}),
       .is_public = true,
       .handle = list_members},
      {.name = "orgs/check-membership-for-user",
       .route = "GET /orgs/{org}/members/{username}",
       .summary = "Answers 204 if a user is a member, and otherwise 404.",
       .scopes = {"members:read"},
       .handle = check_member},
      {.name = "orgs/remove-member",
       .route = "DELETE /orgs/{org}/members/{username}",
       .summary = "Removes a member from an organisation, its teams and its repositories.",
       .scopes = {"members:write"},
       .handle = remove_member},
      {.name = "orgs/get-membership-for-user",
       .route = "GET /orgs/{org}/memberships/{username}",
       .summary = "Gets a user's role in an organisation.",
       .scopes = {"members:read"},
       .handle = get_membership},
      {.name = "orgs/set-membership-for-user",
       .route = "PUT /orgs/{org}/memberships/{username}",
       .summary = "Invites a user to an organisation, or changes a member's role.",
       .body = {text("role").one_of("admin member")},
       .scopes = {"members:write"},
       .handle = put_membership},
      {.name = "orgs/remove-membership-for-user",
       .route = "DELETE /orgs/{org}/memberships/{username}",
       .summary = "Removes a member, or withdraws an invitation.",
       .scopes = {"members:write"},
       .handle = remove_membership},
      {.name = "orgs/list-memberships-for-authenticated-user",
       .route = "GET /user/memberships/orgs",
       .summary = "Lists the caller's memberships and invitations.",
       .query = with_paging({text("state").one_of("active pending")}),
       .handle = list_own_memberships},
      {.name = "orgs/get-membership-for-authenticated-user",
       .route = "GET /user/memberships/orgs/{org}",
       .summary = "Gets the caller's role in an organisation.",
       .scopes = {"members:read"},
       .handle = get_own_membership},
      {.name = "orgs/update-membership-for-authenticated-user",
       .route = "PATCH /user/memberships/orgs/{org}",
       .summary = "Accepts an invitation to an organisation.",
       .body = {text("state").one_of("active").required()},
       .scopes = {"members:write"},
       .handle = accept_membership},
      {.name = "orgs/list-outside-collaborators",
       .route = "GET /orgs/{org}/outside_collaborators",
       .summary = "Lists those who have a role in an organisation's repositories and are no members.",
       .query = with_paging({filter}),
       .scopes = {"members:read"},
       .handle = list_outside_collaborators},
  };
}

}  // namespace sandlot::github
