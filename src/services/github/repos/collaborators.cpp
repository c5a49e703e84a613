#include <fmt/core.h>

#include <algorithm>

#include "base/text.hpp"
#include "services/github/core/accounts.hpp"
#include "services/github/core/errors.hpp"
#include "services/github/core/lifecycle.hpp"
#include "services/github/core/paging.hpp"
#include "services/github/core/records.hpp"
#include "services/github/people/people.hpp"
#include "services/github/repos/repos.hpp"
#include "services/github/webhooks/events.hpp"

/// An invitation is a collaborator whose `state` is "pending", so that one check covers both.
namespace sandlot::github {
namespace {

using namespace rest::input;

std::string key_of(const Value& record) { return key_in(record["repo_id"].integer(), to_lower(record["user"].text())); }

Value direct_grant(const World& world, const Value& repository, std::string_view login) {
  return world.find(collaborators(), key_in(repository["id"].integer(), to_lower(login)));
}

Value show_collaborator(const World& world, std::string_view login, Role role) {
  return show_user(world, login).with("permissions", show_permissions(role)).with("role_name", role_name(role));
}

Value show_invitation(const World& world, const Value& invitation) {
  const Value repository = repository_by_id(world, invitation["repo_id"].integer());
  const std::int64_t id = invitation["invitation_id"].integer();
  return Value::object({{"id", id},
                        {"node_id", node_id("RI", id)},
                        {"repository", show_repository(world, repository)},
                        {"invitee", show_user(world, invitation["user"].text())},
                        {"inviter", show_user(world, invitation["inviter"].text())},
                        {"permissions", invitation["role"]},
                        {"created_at", invitation["invited_at"]},
                        {"expired", false},
                        {"url", api_url(fmt::format("/user/repository_invitations/{}", id))},
                        {"html_url", repo_html_url(repository, "/invitations")}});
}

/// Oldest first.
std::vector<Value> invitations_with(const Context& context, const char* field, const Value& value) {
  const auto wanted = [&](const Value& each) { return each["state"] == "pending" && each[field] == value; };
  auto all = read_page(context.tx.world().records(collaborators()), {.wanted = wanted}).records;
  std::ranges::sort(all, {}, [](const Value& each) { return each["invitation_id"].integer(); });
  return all;
}

std::vector<Value> sent(const Context& context) {
  return invitations_with(context, "repo_id", find_repo(context, Role::admin)["id"]);
}
std::vector<Value> received(const Context& context) { return invitations_with(context, "user", login_of(context)); }

Value named_among(const Context& context, const std::vector<Value>& invitations) {
  for (const Value& each : invitations) {
    if (each["invitation_id"] == context.args["invitation_id"]) return each;
  }
  throw not_found();
}

Value find_repo_to_inspect(const Context& context) {
  Value repository = find_repo(context);
  if (context.actor.handle.empty()) throw Refusal(Reason::no_credential, "the request has no token");
  if (role_of(context, repository) < Role::write)
    throw forbidden("Must have push access to view repository collaborators.");
  return repository;
}

Reply list_collaborators(Context& context) {
  const World& world = context.tx.world();
  const Value repository = find_repo_to_inspect(context);
  const std::string_view affiliation = context.args["affiliation"].text();
  if (context.args["permission"] == "triage_plus") throw unsupported("the role triage_plus");
  const Role least = parse_role(context.args["permission"].text()).value_or(Role::read);
  std::vector<Value> logins;
  for (const std::string& login : logins_with(world, repository, least)) {
    const bool is_direct = direct_grant(world, repository, login)["state"] == "active";
    if (affiliation == "direct" && !is_direct && repository["owner"] != login) continue;
    if (affiliation == "outside" && (!is_direct || is_member(world, repository["owner"].text(), login))) continue;
    logins.emplace_back(login);
  }
  return paged(context, logins, [&](const Value& login) {
    return show_collaborator(world, login.text(), granted_role(world, repository, login.text()));
  });
}

Reply check(Context& context) {
  const Value repository = find_repo_to_inspect(context);
  if (granted_role(context.tx.world(), repository, named_user(context)["login"].text()) == Role::none)
    throw not_found();
  return rest::no_content();
}

Reply get_permission(Context& context) {
  const Value repository = find_repo_to_inspect(context);
  const std::string login = named_user(context)["login"].string();
  const Role role = role_of(context.tx.world(), repository, login);
  const Role coarse = role == Role::maintain ? Role::write : role == Role::triage ? Role::read : role;
  return Value::object({{"permission", role_name(coarse)},
                        {"role_name", role == Role::none ? "" : role_name(role)},
                        {"user", show_collaborator(context.tx.world(), login, role)}});
}

void announce_member(Context& context, const Value& repository, std::string_view login) {
  announce(context.tx, repository, login_of(context), "member.added",
           Value::object({{"member", show_user(context.tx.world(), login)}}));
}

Reply add(Context& context) {
  Transaction& tx = context.tx;
  const Value repository = find_repo_to_change(context, Role::admin);
  const Value user = named_user(context);
  const std::string_view login = user["login"].text();
  if (repository["owner"] == login || user["type"] != "User") {
    throw validation_failed("Repository", "", "custom", fmt::format("{} cannot be a collaborator", login));
  }
  const auto role = parse_role(context.args["permission"].is_null() ? "push" : context.args["permission"].text());
  if (!role) throw validation_failed("Repository", "permission", "invalid");
  const Value before = direct_grant(tx.world(), repository, login);
  if (before["state"] == "active" || is_member(tx.world(), repository["owner"].text(), login)) {
    set_collaborator(tx, repository, login, *role);
    if (before["state"] != "active") announce_member(context, repository, login);
    return rest::no_content();
  }
  const Value invitation =
      place_of(repository)
          .with(Value::object(
              {{"user", login},
               {"role", role_name(*role)},
               {"state", "pending"},
               {"invitation_id", before.is_null() ? Value(next_id(tx, "invitation")) : before["invitation_id"]},
               {"inviter", login_of(context)},
               {"invited_at", timestamp(tx.now())}}));
  tx.put(collaborators(), key_of(invitation), invitation);
  return rest::reply(201, show_invitation(tx.world(), invitation));
}

Reply remove(Context& context) {
  const std::string login = named_user(context)["login"].string();
  const Value repository = find_repo(context, login == login_of(context) ? Role::read : Role::admin);
  context.tx.erase(collaborators(), key_in(repository["id"].integer(), to_lower(login)));
  return rest::no_content();
}

Reply list_invitations(const Context& context, const std::vector<Value>& invitations) {
  return paged(context, invitations, [&](const Value& each) { return show_invitation(context.tx.world(), each); });
}

Reply list_sent(Context& context) { return list_invitations(context, sent(context)); }
Reply list_received(Context& context) { return list_invitations(context, received(context)); }

Reply update_invitation(Context& context) {
  Value invitation = named_among(context, sent(context));
  if (context.args["permissions"].is_string()) invitation = invitation.with("role", context.args["permissions"]);
  context.tx.put(collaborators(), key_of(invitation), invitation);
  return show_invitation(context.tx.world(), invitation);
}

Reply withdraw(Context& context) {
  context.tx.erase(collaborators(), key_of(named_among(context, sent(context))));
  return rest::no_content();
}

Reply accept(Context& context) {
  const Value invitation = named_among(context, received(context));
  context.tx.put(collaborators(), key_of(invitation), invitation.with("state", "active"));
  announce_member(context, repository_by_id(context.tx.world(), invitation["repo_id"].integer()), login_of(context));
  return rest::no_content();
}

Reply decline(Context& context) {
  context.tx.erase(collaborators(), key_of(named_among(context, received(context))));
  return rest::no_content();
}

}  // namespace

std::vector<rest::Endpoint> collaborator_endpoints() {
  return {
      {.name = "repos/list-collaborators",
       .route = "GET /repos/{owner}/{repo}/collaborators",
       .summary = "Lists everyone who has a role in a repository.",
       .query = with_paging({text("affiliation").one_of("outside direct all"),
                             text("permission").one_of("pull triage triage_plus push maintain admin")}),
       .scopes = {"metadata:read"},
       .handle = list_collaborators},
      {.name = "repos/check-collaborator",
       .route = "GET /repos/{owner}/{repo}/collaborators/{username}",
       .summary = "Answers 204 if a user has a role in a repository, and otherwise 404.",
       .scopes = {"metadata:read"},
       .handle = check},
      {.name = "repos/get-collaborator-permission-level",
       .route = "GET /repos/{owner}/{repo}/collaborators/{username}/permission",
       .summary = "Gets a user's role in a repository.",
       .scopes = {"metadata:read"},
       .handle = get_permission},
      {.name = "repos/add-collaborator",
       .route = "PUT /repos/{owner}/{repo}/collaborators/{username}",
       .summary = "Gives a user a role in a repository. One from outside the organisation is invited.",
       .body = {text("permission").about("pull, triage, push (the default), maintain or admin.")},
       .scopes = {"administration:write"},
       .handle = add},
      {.name = "repos/remove-collaborator",
       .route = "DELETE /repos/{owner}/{repo}/collaborators/{username}",
       .summary = "Takes away a user's own role in a repository.",
       .scopes = {"administration:write"},
       .handle = remove},
      {.name = "repos/list-invitations",
       .route = "GET /repos/{owner}/{repo}/invitations",
       .summary = "Lists a repository's open invitations.",
       .query = with_paging(),
       .scopes = {"administration:read"},
       .handle = list_sent},
      {.name = "repos/update-invitation",
       .route = "PATCH /repos/{owner}/{repo}/invitations/{invitation_id}",
       .summary = "Changes the role that an invitation offers.",
       .body = {text("permissions").one_of("read write maintain triage admin")},
       .scopes = {"administration:write"},
       .handle = update_invitation},
      {.name = "repos/delete-invitation",
       .route = "DELETE /repos/{owner}/{repo}/invitations/{invitation_id}",
       .summary = "Withdraws an invitation.",
       .scopes = {"administration:write"},
       .handle = withdraw},
      {.name = "repos/list-invitations-for-authenticated-user",
       .route = "GET /user/repository_invitations",
       .summary = "Lists the caller's open invitations to repositories.",
       .query = with_paging(),
       .scopes = {"administration:read"},
       .handle = list_received},
      {.name = "repos/accept-invitation-for-authenticated-user",
       .route = "PATCH /user/repository_invitations/{invitation_id}",
       .summary = "Accepts an invitation to a repository.",
       .scopes = {"administration:write"},
       .gaps = "Invitations never expire.",
       .handle = accept},
      {.name = "repos/decline-invitation-for-authenticated-user",
       .route = "DELETE /user/repository_invitations/{invitation_id}",
       .summary = "Declines an invitation to a repository.",
       .scopes = {"administration:write"},
       .handle = decline},
  };
}

}  // namespace sandlot::github
