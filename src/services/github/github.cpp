#include "services/github/github.hpp"

#include <algorithm>
#include <iterator>

#include "services/github/core/accounts.hpp"
#include "services/github/core/credential.hpp"
#include "services/github/core/part.hpp"
#include "services/github/core/permissions.hpp"
#include "services/github/seed.hpp"
#include "services/github/visibility.hpp"
#include "services/github/wire/quota.hpp"
#include "services/github/wire/wire.hpp"

namespace sandlot::github {
namespace {

Value default_scopes(const World& world, std::string_view handle) {
  return handle == agent_handle ? agent_settings(world)["scopes"] : full_scopes();
}

/// By login, with or without "@", or by email address.
std::optional<std::string> resolve(const World& world, std::string_view, std::string_view kind, std::string_view text) {
  if (kind != "user") return {};
  Value user = find_user(world, text.substr(text.starts_with('@') ? 1 : 0));
  if (user.is_null()) user = find_user_by_email(world, text);
  if (user.is_null()) return {};
  return user["login"].string();
}

}  // namespace

Service service() {
  Service github{
      .name = "github",
      .title = "GitHub",
      .scopes = all_scopes(),
      .api_path = "",
      .hosts = {"api.github.com", "uploads.github.com"},
      .host_paths = {"/repos/", "/repositories", "/user", "/orgs/", "/organizations", "/teams/", "/search/", "/gists",
                     "/issues", "/app/", "/apps/", "/installation/", "/rate_limit", "/graphql", "/api/graphql"},
      .mount = "/api/v3",
      .seed = seed,
      .default_scopes = default_scopes,
      .resolve = resolve,
      .canonical_args = canonical_args,
      .admit = admit,
      .rate_limit = rate_limit,
      .credentials = credentials,
      .spell = spell,
      .finish = finish,
      .token_prefix = token_prefix,
      .environment = environment,
      .is_real_credential = is_real_credential,
  };
  Toolset toolset;
  rest::Api api = empty_api();
  for (const Part& part : parts()) {
    std::ranges::copy(part.collections, std::back_inserter(github.collections));
    for (const auto family : part.families) std::ranges::move(family(), std::back_inserter(api.endpoints));
    if (part.extend != nullptr) part.extend(github, toolset);
  }
  github.visibility = visibility();
  rest::attach(github, std::move(toolset), std::move(api));
  for (Operation& operation : github.operations) {
    if (!operation.route.empty()) guard(operation);
  }
  github.missing_operations.emplace_back("graphql");
  github.decode = [decode = std::move(github.decode)](const WireRequest& request, Call& call) {
    decode(request, call);
    revise(request, call);
  };
  return github;
}

}  // namespace sandlot::github
