#include "services/zendesk/zendesk.hpp"

#include <algorithm>
#include <array>
#include <utility>

#include "base/text.hpp"
#include "services/zendesk/endpoints.hpp"
#include "services/zendesk/tickets/disclosures.hpp"
#include "services/zendesk/tickets/tickets.hpp"
#include "services/zendesk/visibility.hpp"
#include "services/zendesk/wire.hpp"

namespace sandlot::zendesk {
namespace {

/// Some endpoints, and the resource in the OAuth scopes that open them; empty if only "read" and "write" do.
struct Family {
  Endpoints (*endpoints)();
  std::string_view resource;
};

constexpr auto families = std::to_array<Family>({{ticket_endpoints, "tickets"},
                                                 {ticket_list_endpoints, "tickets"},
                                                 {ticket_removal_endpoints, "tickets"},
                                                 {comment_endpoints, "tickets"},
                                                 {metric_endpoints, "tickets"},
                                                 {request_endpoints, "requests"},
                                                 {upload_endpoints, "tickets"},
                                                 {tag_endpoints, ""},
                                                 {field_endpoints, ""},
                                                 {user_endpoints, "users"},
                                                 {identity_endpoints, "users"},
                                                 {organization_endpoints, "organizations"},
                                                 {group_endpoints, ""},
                                                 {membership_endpoints, ""},
                                                 {macro_endpoints, "macros"},
                                                 {view_endpoints, ""},
                                                 {search_endpoints, ""},
                                                 {export_endpoints, ""},
                                                 {job_endpoints, ""}});

Endpoints all_endpoints() {
  Endpoints all;
  for (const auto& [endpoints, resource] : families) {
    for (rest::Endpoint& endpoint : endpoints()) {
      const bool is_get = endpoint.route.starts_with("GET");
      const std::string access = is_get || endpoint.only_reads ? "read" : "write";
      if (!endpoint.is_public) endpoint.scopes.push_back(access);
      if (!endpoint.is_public && !resource.empty()) endpoint.scopes.push_back(std::string(resource) + ":" + access);
      if (is_get)
        endpoint.query.push_back(
            rest::input::text("include").about("Related records to send along, such as users,groups"));
      all.push_back(std::move(endpoint));
    }
  }
  return all;
}

std::vector<std::string> all_scopes() {
  std::vector<std::string> scopes{"read", "write"};
  for (const std::string resource : {"tickets", "requests", "users", "organizations", "macros"}) {
    scopes.insert(scopes.end(), {resource + ":read", resource + ":write"});
  }
  return scopes;
}

rest::Input path_input(std::string_view name) {
  if (name == "token" || name == "job_status_id") return rest::input::text(name);
  const rest::Input id = rest::input::integer(name);
  if (name == "request_id") return id.identifies("ticket");
  if (name == "ticket_field_id") return id.identifies("field");
  const std::string_view kind = name.substr(0, name.size() - 3);
  return is_listed(kind, "ticket user group organization macro view") ? id.identifies(kind) : id;
}

std::optional<std::string> resolve(const World& world, std::string_view, std::string_view kind, std::string_view text) {
  const Value found = find_named(world, kind, text);
  return found.is_null() ? std::nullopt : std::optional(std::to_string(found["id"].integer()));
}

std::vector<std::string> words(std::string_view text) {
  const auto all = split(text, ' ');
  return {all.begin(), all.end()};
}

/// Adds what follows every successful call.
void complete_calls(Operation& operation) {
  operation.handle = [handle = std::move(operation.handle), is_get = operation.method == "GET"](Context& context) {
    const World before = context.tx.world();
    Reply reply = handle(context);
    if (is_get) {
      reply.body = with_side_loads(context, reply.body);
    } else {
      disclose_changes(anyone(context), before);
    }
    add_rate_headers(context.tx.world(), reply);
    return reply;
  };
}

}  // namespace

Service service() {
  Service zendesk{
      .name = "zendesk",
      .title = "Zendesk",
      .collections = all_collections(),
      .operations = {email_operation()},
      .scopes = all_scopes(),
      .vocabularies = {{"ticket status", words(statuses)},
                       {"ticket priority", words(priorities)},
                       {"ticket type", words(ticket_types)},
                       {"user role", words("end-user agent admin")},
                       {"kind of disclosure", words("comment ticket history profile field role")}},
      .hosts = {"*.zendesk.com"},
      .host_paths = {"/api/v2/"},
      .seed = seed,
      .default_scopes = [](const World&, std::string_view) { return Value::list({"read", "write"}); },
      .resolve = resolve,
      .admit = admit,
      .rate_limit = rate_limit,
      .outbound = webhooks(),
      .credentials = credentials,
      .spell = spell,
      .finish = finish,
      .token_prefix = [](const Actor&) { return std::string("zd-"); },
      .environment = environment,
      .is_real_credential = is_real_credential,
  };
  zendesk.visibility = visibility();
  rest::attach(zendesk, toolset(),
               {.endpoints = all_endpoints(),
                .vendor_routes = vendor_routes(),
                .path_input = path_input,
                .rewrite = rewrite,
                .inspect = inspect,
                .headers = {"idempotency-key"},
                .needs_json_media_type = true});
  std::ranges::for_each(zendesk.operations, complete_calls);
  zendesk.decode = [decode = std::move(zendesk.decode)](const WireRequest& request, Call& call) {
    decode(request, call);
    recognize_other_apis(request, call);
  };
  return zendesk;
}

}  // namespace sandlot::zendesk
