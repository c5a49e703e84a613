#include "services/github/core/accounts.hpp"
#include "services/github/core/part.hpp"
#include "services/github/core/records.hpp"
#include "services/github/core/repositories.hpp"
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

Reply get_repository(Context& context) {
  return show_repository(context.tx.world(), find_repo(context)).with("subscribers_count", 0).with("network_count", 0);
}

std::vector<rest::Endpoint> meta_endpoints() {
  return {
      {.name = "rate-limit/get",
       .route = "GET /rate_limit",
       .summary = "Tells how many calls remain, and costs none.",
       .is_public = true,
       .handle = get_rate_limit},
      {.name = "repos/get",
       .route = "GET /repos/{owner}/{repo}",
       .summary = "Gets a repository.",
       .scopes = {"metadata:read"},
       .handle = get_repository},
  };
}

}  // namespace

Part core_part() {
  return {.collections = {&users(), &organizations(), &memberships(), &teams(), &team_memberships(), &repositories(),
                          &collaborators(), &team_repositories(), &bookkeeping()},
          .families = {meta_endpoints}};
}

}  // namespace sandlot::github
