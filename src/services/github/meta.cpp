#include "services/github/apps/apps.hpp"
#include "services/github/core/accounts.hpp"
#include "services/github/core/part.hpp"
#include "services/github/core/records.hpp"
#include "services/github/core/repositories.hpp"
#include "services/github/core/texts.hpp"
#include "services/github/gists/gists.hpp"
#include "services/github/parts.hpp"
#include "services/github/people/people.hpp"
#include "services/github/repos/repos.hpp"
#include "services/github/wire/quota.hpp"

namespace sandlot::github {
namespace {

Reply get_rate_limit(Context& context) {
  const auto quota = [&](std::string_view resource) {
    return quota_of(context.tx.world(), context.actor, resource).without("resource");
  };
  const Value resources = Value::object({{"core", quota("core")}, {"search", quota("search")}});
  return Value::object({{"resources", resources}, {"rate", quota("core")}});
}

std::vector<rest::Endpoint> meta_endpoints() {
  return {
      {.name = "rate-limit/get",
       .route = "GET /rate_limit",
       .summary = "Tells how many calls remain, and costs none.",
       .is_public = true,
       .handle = get_rate_limit},
  };
}

/// A tool's reply cannot carry a token.
void extend(Service&, Toolset& toolset) { toolset.withheld.emplace_back("apps/create-installation-access-token"); }

}  // namespace

Part core_part() {
  return {.collections = {&users(), &organizations(), &memberships(), &teams(), &team_memberships(), &repositories(),
                          &collaborators(), &team_repositories(), &stars(), &gists(), &texts(), &bookkeeping()},
          .families = {meta_endpoints, user_endpoints, organization_endpoints, team_endpoints, team_access_endpoints,
                       repository_endpoints, ownership_endpoints, repository_listing_endpoints, collaborator_endpoints,
                       directory_search_endpoints, activity_endpoints, app_endpoints, gist_endpoints},
          .extend = extend};
}

}  // namespace sandlot::github
