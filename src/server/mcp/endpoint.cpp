#include "server/mcp/endpoint.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "base/authorization.hpp"
#include "base/text.hpp"
#include "net/server.hpp"
#include "server/access/quotas.hpp"
#include "server/mcp/access.hpp"
#include "server/mcp/tool_call.hpp"
#include "server/monitor/notes.hpp"
#include "server/placeholders.hpp"
#include "server/unreadable.hpp"
#include "server/world_address.hpp"
#include "value/json.hpp"
#include "value/lenient.hpp"

namespace sandlot::server::mcp {
namespace {

constexpr std::size_t none = std::string_view::npos;

struct Address {
  std::string_view world;
  std::string_view service;  ///< Empty for all
};

std::optional<Address> parse_address(std::string_view path) {
  constexpr std::string_view start = "/w/";
  const std::size_t slash = path.find('/', start.size());
  if (!path.starts_with(start) || slash == none || !path.substr(slash + 1).starts_with(endpoint_name)) return {};
  std::string_view rest = path.substr(slash + 1 + endpoint_name.size());
  if (rest.ends_with('/')) rest.remove_suffix(1);
  if (!rest.empty() && !rest.starts_with('/')) return {};
  return Address{id_in_segment(path.substr(start.size(), slash - start.size())), rest.substr(rest.empty() ? 0 : 1)};
}

net::Response refusal(int status, std::string_view message, Headers headers = {}) {
  headers.emplace_back("Content-Type", "application/json");
  return {status, std::move(headers), to_json(transport_error({}, message))};
}

/// A page from elsewhere can have its own name lead to this machine, so the request's Host proves nothing.
bool allows_origin(const Site& site, std::string_view origin) {
  if (origin.empty()) return true;
  if (!origin.starts_with("http://") && !origin.starts_with("https://")) return false;
  const std::string_view authority = origin.substr(origin.find('/') + 2);
  const std::size_t colon = authority.find_last_not_of("0123456789");
  const std::string_view host = colon != none && authority[colon] == ':' ? authority.substr(0, colon) : authority;
  return host == "localhost" || host == "127.0.0.1" || host == "[::1]" ||
         std::ranges::find(site.authorities, authority) != site.authorities.end();
}

/// The world's own token for MCP, or one of a service's, which reaches that service alone.
std::optional<Bearer> admit(const Site& site, const HostedWorld& world, const Headers& headers) {
  auto bearer = read_token(site, after_scheme(find_header(headers, "Authorization"), "Bearer").value_or(""));
  if (!bearer || bearer->has_expired() || bearer->claims.world != world.identity().id) return {};
  const Claims& claims = bearer->claims;
  const Blueprint& blueprint = world.blueprint();
  if (claims.service != endpoint_name && blueprint.find_service(claims.service) == nullptr) return {};
  if (claims.actor.handle != agent_handle && blueprint.find_person(claims.actor.handle) == nullptr) return {};
  return bearer;
}

std::vector<const Service*> services_for(const Blueprint& blueprint, const Claims& claims, std::string_view only) {
  std::vector<const Service*> services;
  for (const auto& service : blueprint.services) {
    const bool is_reached = claims.service == endpoint_name || claims.service == service->name;
    if (is_reached && (only.empty() || only == service->name)) services.push_back(service.get());
  }
  return services;
}

/// A description may have thousands of operations, so each thread keeps its last menu. It lasts until the next call.
const Menu& menu_of(const Blueprint& blueprint, const std::vector<const Service*>& services, bool offers_wait) {
  struct Kept {
    std::vector<std::weak_ptr<const Service>> services;
    Menu menu;
  };
  thread_local std::optional<Kept> kept;
  const auto is_same = [](const auto& known, const Service* wanted) { return known.lock().get() == wanted; };
  if (kept && kept->menu.offers_wait() == offers_wait && std::ranges::equal(kept->services, services, is_same))
    return kept->menu;
  Kept fresh{{}, Menu(services, offers_wait)};
  std::ranges::copy_if(blueprint.services, std::back_inserter(fresh.services),
                       [&](const auto& each) { return std::ranges::count(services, each.get()) > 0; });
  return kept.emplace(std::move(fresh)).menu;
}

net::Response serve(const Site& site, HostedWorld& world, const Bearer& bearer, const Menu& menu,
                    const net::Request& request) {
  const Placeholders placeholders(site, world.identity(), site.authority_for(request.headers));
  const auto reader = bearer.claims.service == endpoint_name ? std::nullopt : std::optional(bearer);
  request_notes().world = world.identity().id;
  request_notes().project = world.project();
  Duration delay{};
  const auto call = [&](std::string_view name, const Value& arguments) {
    auto [result, held] =
        call_tool(world, menu, bearer.claims.actor, placeholders.scrub_text(std::string(name)),
                  placeholders.scrub(arguments), site.quotas ? site.quotas->refusal_of_call(world) : std::nullopt);
    delay += held;
    result.text = placeholders.render(std::move(result.text), reader);
    result.remark = placeholders.render(std::move(result.remark), reader);
    if (result.kind == ToolResult::Kind::done) {
      if (const auto parsed = parse_json(result.text, 2 * max_nesting)) result.structured = *parsed;
    }
    return std::move(result);
  };

  const bool is_relayed = !find_header(request.headers, relay_header).empty();
  const Envelope envelope{find_header(request.headers, "MCP-Protocol-Version"),
                          is_relayed ? nullptr : &request.headers};
  const auto [message, status] = answer(request.body, envelope, {[&] { return menu.describe(); }, call});
  net::Response response{.status = status};
  if (!message) return response;
  response.headers.emplace_back("Content-Type", "application/json");
  response.body = to_json(*message);
  if (is_relayed) {
    response.headers.emplace_back(delay_header, format_duration(delay));
  } else {
    response.delay = delay;
  }
  return response;
}

void note_if_unreadable(HostedWorld& world, const Actor& actor, const net::Request& request) {
  const auto parsed = parse_json(request.body);
  if (parsed) return;
  if (const auto refusal = refusal_of_unreadable(request.headers, request.body_too_large)) {
    note_unread_message(world, actor, *refusal);
  } else if (parsed.error().message.starts_with(too_deep_message)) {
    note_unread_message(world, actor, Refusal(Reason::body_too_large, parsed.error().message));
  }
}

}  // namespace

std::optional<net::Response> call_endpoint(const Site& site, const Worlds& worlds, const net::Request& request) {
  const auto address = parse_address(request.path);
  if (!address) return {};
  request_notes().api = "mcp";
  if (!allows_origin(site, find_header(request.headers, "Origin"))) {
    return refusal(403, "Requests from this Origin are not allowed");
  }
  const Worlds::Handle world = worlds.find(address->world);
  const std::optional<Bearer> bearer = world ? admit(site, *world, request.headers) : std::nullopt;
  if (!bearer) {
    return refusal(401, "Send the token of a world that is being served, as `Authorization: Bearer $SANDLOT_MCP_TOKEN`",
                   {{"WWW-Authenticate", "Bearer"}});
  }
  const std::vector<const Service*> services = services_for(world->blueprint(), bearer->claims, address->service);
  if (services.empty()) {
    std::vector<std::string> names;
    std::ranges::transform(services_for(world->blueprint(), bearer->claims, {}), std::back_inserter(names),
                           &Service::name);
    return refusal(404, fmt::format("The world has no service \"{}\" for this token; {}",
                                    abbreviate(address->service, 70), suggest(address->service, names)));
  }
  if (request.method != "POST") {
    return refusal(405, "Send messages by POST: there are no sessions and no event streams", {{"Allow", "POST"}});
  }
  const Actor& actor = bearer->claims.actor;
  net::Response response =
      request.body_too_large
          ? refusal(413, fmt::format("The message is larger than {} MiB", net::max_body_bytes >> 20U))
          : serve(site, *world, *bearer, menu_of(world->blueprint(), services, actor.graded), request);
  if (response.status >= 400) note_if_unreadable(*world, actor, request);
  return response;
}

}  // namespace sandlot::server::mcp
