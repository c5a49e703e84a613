#include "services/github/core/permissions.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>

#include "base/text.hpp"
#include "services/github/core/credential.hpp"

namespace sandlot::github {
namespace {

constexpr std::string_view classic_scopes =
    "repo repo:status repo_deployment repo:invite public_repo workflow delete_repo gist notifications admin:org "
    "write:org read:org admin:repo_hook write:repo_hook read:repo_hook admin:org_hook user read:user user:email "
    "user:follow";

struct Permission {
  std::string_view name;
  std::string_view to_read;  ///< The classic scopes that stand for it
  std::string_view to_write;
};

constexpr std::string_view code = "repo public_repo";

constexpr auto permissions = std::to_array<Permission>({
    {"actions", code, "repo"},
    {"administration", code, code},
    {"checks", code, ""},  // Only apps write checks
    {"contents", code, code},
    {"deployments", "repo repo_deployment public_repo", "repo repo_deployment public_repo"},
    {"emails", "user user:email", "user"},
    {"gists", "gist", "gist"},
    {"issues", code, code},
    {"members", "read:org write:org admin:org repo user", "write:org admin:org"},
    {"metadata", code, code},
    {"organization_administration", "read:org write:org admin:org", "admin:org"},
    {"profile", "user read:user", "user"},
    {"pull_requests", code, code},
    {"repository_hooks", "repo admin:repo_hook write:repo_hook read:repo_hook", "repo admin:repo_hook write:repo_hook"},
    {"starring", code, code},
    {"statuses", "repo repo:status public_repo", "repo repo:status public_repo"},
    {"workflows", "workflow", "workflow"},
});

bool is_fine_grained(const Value& scope) { return scope.text().ends_with(":read") || scope.text().ends_with(":write"); }

}  // namespace

std::vector<std::string> all_scopes() {
  const auto classic = split(classic_scopes, ' ');
  std::vector<std::string> scopes(classic.begin(), classic.end());
  for (const Permission& permission : permissions) {
    for (const char* level : {"read", "write"}) scopes.push_back(fmt::format("{}:{}", permission.name, level));
  }
  scopes.emplace_back(app_scope);
  return scopes;
}

bool is_classic(const Actor& actor) {
  if (!actor.grant.is_null() || has_scope(actor, app_scope)) return false;
  return actor.scopes.size() == 0 || !std::ranges::all_of(actor.scopes.items(), is_fine_grained);
}

bool reaches_private_repositories(const Actor& actor) {
  if (!is_classic(actor)) return !has_scope(actor, app_scope);
  return std::ranges::any_of(actor.scopes.items(), [&](const Value& scope) {
    return scope == "repo" ||
           (is_listed(scope.text(), "repo:status repo_deployment") && !has_scope(actor, "public_repo"));
  });
}

std::string_view classic_scopes_for(std::string_view permission) {
  const std::string_view name = permission.substr(0, permission.find(':'));
  const auto* found = std::ranges::find(permissions, name, &Permission::name);
  if (found == permissions.end()) return {};
  return permission.ends_with(":read") ? found->to_read : found->to_write;
}

bool has_permission(const Actor& actor, std::string_view permission) {
  const std::string_view classic = classic_scopes_for(permission);
  const std::string_view name = permission.substr(0, permission.find(':') + 1);
  return std::ranges::any_of(actor.scopes.items(), [&](const Value& scope) {
    if (scope == permission || is_listed(scope.text(), classic)) return true;
    if (!permission.ends_with(":read") || !is_fine_grained(scope)) return false;
    return permission == "metadata:read" || scope.text().starts_with(name);
  });
}

void require_permission(const Actor& actor, const std::vector<std::string>& any_of) {
  const auto is_held = [&](const std::string& permission) { return has_permission(actor, permission); };
  if (any_of.empty() || std::ranges::any_of(any_of, is_held)) return;
  if (actor.handle.empty()) throw Refusal(Reason::no_credential, "the request has no token");
  throw Refusal(Reason::missing_scope, "needs " + join(any_of, " or "),
                Value::object({{"needed", Value::list_of(any_of)}, {"provided", actor.scopes}}));
}

}  // namespace sandlot::github
