#include "services/jira/jira.hpp"

#include <algorithm>

#include "services/common/rest/api.hpp"
#include "services/jira/agile/agile.hpp"
#include "services/jira/agile/records.hpp"
#include "services/jira/endpoints.hpp"
#include "services/jira/issues/issues.hpp"
#include "services/jira/projects/projects.hpp"
#include "services/jira/records.hpp"
#include "services/jira/search/filters.hpp"
#include "services/jira/search/index.hpp"
#include "services/jira/search/search.hpp"
#include "services/jira/seed/seed.hpp"
#include "services/jira/site.hpp"
#include "services/jira/texts.hpp"
#include "services/jira/tools/tools.hpp"
#include "services/jira/users.hpp"
#include "services/jira/visibility.hpp"
#include "services/jira/webhooks/webhooks.hpp"
#include "services/jira/wire.hpp"

namespace sandlot::jira {
namespace {

const std::vector<std::string>& all_scopes() {
  static const std::vector<std::string> scopes{"read:jira-work",      "write:jira-work",
                                               "read:jira-user",      "manage:jira-project",
                                               "manage:jira-webhook", "manage:jira-configuration"};
  return scopes;
}

Value default_scopes(const World&, std::string_view) {
  static const Value scopes = Value::list_of(all_scopes());
  return scopes;
}

/// See endpoints.hpp. The scope of a public endpoint is left to `admit`, as an anonymous caller has none.
rest::Endpoint with_defaults(rest::Endpoint endpoint) {
  if (endpoint.scopes.empty() && !endpoint.is_public) {
    endpoint.scopes = {endpoint.only_reads || endpoint.route.starts_with("GET") ? "read:jira-work" : "write:jira-work"};
  }
  for (rest::Input& input : endpoint.body) input.is_nullable = input.is_nullable || !input.is_required;
  return endpoint;
}

Endpoints all_endpoints() {
  Endpoints endpoints;
  const auto add = [&](std::initializer_list<Endpoints (*)()> families) {
    for (const auto family : families) {
      for (rest::Endpoint& each : family()) endpoints.push_back(with_defaults(std::move(each)));
    }
  };
  add({issue_endpoints, transition_endpoints, metadata_endpoints, changelog_endpoints, comment_endpoints});
  add({worklog_endpoints, attachment_endpoints, link_endpoints, remote_link_endpoints, follower_endpoints});
  add({notification_endpoints, property_endpoints, project_endpoints, component_endpoints, version_endpoints});
  add({user_endpoints, group_endpoints, permission_endpoints, site_endpoints});
  add({search_endpoints, filter_endpoints, board_endpoints, sprint_endpoints, agile_issue_endpoints, move_endpoints});
  return endpoints;
}

std::optional<std::string> resolve(const World& world, std::string_view, std::string_view kind, std::string_view text) {
  const Value user = kind == "user" ? find_person(world, text) : Value();
  return user.is_null() ? std::nullopt : std::optional(user["accountId"].string());
}

/// An issue or a project is named by its key, however the call named it.
Value canonical_args(const World& world, const Call& call) {
  Value args = call.args;
  for (const auto& [name, find] : {std::pair{"issueIdOrKey", &find_issue}, {"projectIdOrKey", &find_project}}) {
    if (args[name].is_null()) continue;
    const Value key = find(world, args[name])["key"];
    if (!key.is_null()) args = args.with(name, key);
  }
  return args;
}

std::vector<std::string> words_in(const Value& list, std::string_view member) {
  return words_of(show_all(list.items(), [&](const Value& entry) { return entry[member]; }));
}

}  // namespace

Service service() {
  Service jira{
      .name = "jira",
      .title = "Jira",
      .collections = core_collections(),
      .scopes = all_scopes(),
      .vocabularies = {{"Jira priority", words_in(priorities(), "name")},
                       {"Jira resolution", words_in(resolutions(), "name")},
                       {"Jira link type", words_in(link_types(), "name")},
                       {"Jira status category", {"new", "indeterminate", "done"}},
                       {"Jira sprint state", {"future", "active", "closed"}}},
      .hosts = {"*.atlassian.net", "api.atlassian.com"},
      .host_paths = {"/rest/", "/ex/jira/"},
      .seed = seed,
      .default_scopes = default_scopes,
      .resolve = resolve,
      .canonical_args = canonical_args,
      .admit = admit,
      .rate_limit = rate_limit,
      .credentials = credentials,
      .spell = spell,
      .finish = finish,
      .token_prefix = [](const Actor&) { return "ATATT-"; },
      .environment = environment,
      .is_real_credential = is_real_credential,
  };
  jira.collections.insert(jira.collections.end(),
                          {&boards(), &sprints(), &filters(), &texts(), &stale_issues(), &outbox()});
  jira.outbound = std::make_shared<const Outbound>(outbound());
  jira.visibility = visibility();
  rest::attach(jira, {.tools = default_tools()},
               {.endpoints = all_endpoints(),
                .vendor_routes = vendor_routes(),
                .rewrite = rewrite_path,
                .headers = {"range"},
                .needs_json_media_type = true});
  jira.decode = [route = std::move(jira.decode)](const WireRequest& request, Call& call) {
    route(request, call);
    refuse_removed_search(call);
    note_login(request, call);
  };
  return jira;
}

}  // namespace sandlot::jira
