#include "server/gateway.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <optional>

#include "base/hash.hpp"
#include "base/text.hpp"
#include "catalog/registry.hpp"
#include "server/access/quotas.hpp"
#include "server/approach.hpp"
#include "server/batch.hpp"
#include "server/delivery/courier.hpp"
#include "server/delivery/receivers.hpp"
#include "server/mcp/endpoint.hpp"
#include "server/mirrors.hpp"
#include "server/monitor/notes.hpp"
#include "server/placeholders.hpp"
#include "server/problem.hpp"
#include "server/proxy/addresses.hpp"
#include "server/unreadable.hpp"
#include "server/wire.hpp"
#include "server/world_address.hpp"
#include "value/json.hpp"
#include "world/unplaced.hpp"

namespace sandlot::server {
namespace {

constexpr std::string_view world_path = "/w/";

struct Destination {
  const Service* service = nullptr;
  std::string_view path;  ///< Below the service's root
  bool names_world = false;
  Worlds::Handle world;
  std::string_view segment;  ///< That named the world, perhaps with its pass
};

/// Removes a path's first segment, and returns it.
std::string_view take_segment(std::string_view& path) {
  if (path.empty()) return {};
  const std::string_view segment = path.substr(1, path.find('/', 1) - 1);
  path.remove_prefix(segment.size() + 1);
  return segment;
}

/// A service that a world's file describes has no path of its own on this server, and may share one with a built-in.
Destination locate_by_token(const Site& site, const Worlds& worlds, const net::Request& request) {
  const std::optional<Bearer> bearer = find_bearer(request, site);
  Worlds::Handle world = bearer ? worlds.find_for_call(bearer->claims.world) : nullptr;
  const Service* service = world ? world->blueprint().find_service(bearer->claims.service) : nullptr;
  if (service != nullptr && service->is_described) return {service, request.path, false, std::move(world)};
  service = nullptr;
  std::size_t longest = 0;
  for (const auto& builtin : builtin_services()) {
    if (const std::size_t length = host_path_length(*builtin, request.path); length > longest) {
      longest = length;
      service = builtin.get();
    }
  }
  return {service, request.path};
}

Destination locate_by_path(const Worlds& worlds, std::string_view path) {
  take_segment(path);
  const std::string_view segment = take_segment(path);
  Worlds::Handle world = worlds.find_for_call(id_in_segment(segment));
  const std::string_view name = take_segment(path);
  const Service* service = world ? world->blueprint().find_service(name) : nullptr;
  if (service == nullptr) service = find_builtin_service(name).get();
  return {service, path.empty() ? "/" : path, true, std::move(world), segment};
}

/// A named world may have been made anew, with other people, since the token was issued.
bool admits(const HostedWorld& world, const Service& service, const Claims& claims) {
  const std::string& handle = claims.actor.handle;
  return claims.world == world.identity().id && claims.service == service.name &&
         (handle == agent_handle || world.blueprint().find_person(handle) != nullptr);
}

/// Who a request's credentials say that it is from.
struct Sender {
  bool had_credential = false;
  std::optional<Bearer> bearer;
  bool counts_as_agent = false;  ///< Though it has no token of ours
};

/// One token that does not belong here spoils the rest. Of several that do, the agent's counts.
std::optional<Bearer> admit(const HostedWorld& world, const Service& service, Tokens tokens) {
  const auto belongs = [&](const Bearer& bearer) { return admits(world, service, bearer.claims); };
  if (tokens.valid.empty() || tokens.has_invalid || !std::ranges::all_of(tokens.valid, belongs)) return {};
  return std::move(
      *std::ranges::max_element(tokens.valid, {}, [](const Bearer& each) { return each.claims.actor.graded; }));
}

/// A built-in service takes a token only if it is the whole credential. A description does not say what else its
/// credentials hold ("Token token=…").
Tokens tokens_among(const std::vector<std::string>& credentials, const Service& service, const Site& site) {
  Tokens tokens;
  for (const std::string& credential : credentials) {
    if (service.takes_any_credential) {
      tokens.add_from(credential, site);
    } else if (auto bearer = read_token(site, credential); bearer && !bearer->has_expired()) {
      tokens.valid.push_back(std::move(*bearer));
    }
  }
  return tokens;
}

void scrub(WireRequest& wire, const Placeholders& placeholders) {
  for (std::string* text : {&wire.path, &wire.media_type, &wire.charset, &wire.body_error}) {
    *text = placeholders.scrub_text(std::move(*text));
  }
  for (std::string& segment : wire.segments) segment = placeholders.scrub_text(std::move(segment));
  wire.scrub = [&placeholders](std::string text) { return placeholders.scrub_text(std::move(text)); };
  wire.query = placeholders.scrub(wire.query);
  wire.body = placeholders.scrub(wire.body);
}

net::Response::Delivery on_the_wire(Delivery delivery) {
  if (delivery == Delivery::send) return net::Response::Delivery::send;
  return delivery == Delivery::close ? net::Response::Delivery::close : net::Response::Delivery::hang;
}

net::Response to_response(Outcome outcome) {
  net::Response response{outcome.reply.status, std::move(outcome.reply.headers), std::move(outcome.text),
                         on_the_wire(outcome.delivery), outcome.delay};
  if (!response.body.empty() && find_header(response.headers, "Content-Type").empty()) {
    response.headers.emplace_back("Content-Type", json_content_type);
  }
  return response;
}

/// What the vendor says to a stranger. Nothing of it is kept.
net::Response answer_without_world(const Service& service, const WireRequest& wire, bool had_credential) {
  Call call{.service = &service, .had_credential = had_credential};
  service.decode(wire, call);
  const std::shared_ptr<const Service> borrowed(std::shared_ptr<const Service>(), &service);
  return to_response(perform(World(std::make_shared<const Blueprint>(Blueprint{.services = {borrowed}})), call));
}

/// On a shared server, a request must show that it was given the world's address or one of its tokens.
bool is_stranger(const Site& site, const Destination& destination, const Sender& sender) {
  return site.is_shared && destination.names_world && !sender.bearer &&
         !secrets_equal(destination.segment, address_segment(destination.world->identity()));
}

/// What every world with the service says to a public read, if they agree. No journal has it, as it is no one world's.
std::optional<Value> common_answer(const Worlds& worlds, const Service& service, const WireRequest& wire) {
  Call call{.service = &service};
  service.decode(wire, call);
  const Actor stranger{.graded = true};
  std::optional<Value> common;
  for (const Worlds::Handle& world : worlds.all()) {
    if (world->blueprint().find_service(service.name) != &service || is_attached(world->identity().id)) continue;
    Transaction tx(world->current());
    Context context{tx, stranger, call.args};
    Value own = call.operation->handle(context).body;
    if (common && *common != own) return {};
    common = std::move(own);
  }
  return common;
}

const SocketProtocol* socket_of(const Service& service) {
  return service.outbound && service.outbound->socket ? &*service.outbound->socket : nullptr;
}

/// The actors come from the handler and not from the reply's text, so no text that was posted can become a token.
/// None outlives the token with which it was asked for.
std::string with_issued_tokens(std::string text, const std::vector<Actor>& issued, const Site& site,
                               const Identity& world, const Service& service, std::optional<Time> expires) {
  for (std::size_t position = 0; position < issued.size(); ++position) {
    text = replace_all(text, fmt::format("\"{}\"", issued_token(position)),
                       fmt::format("\"{}\"", issue_token(site, world.id, service, issued[position], expires)));
  }
  return text;
}

net::Response answer_in_world(const Site& site, HostedWorld& world, const Service& service, WireRequest wire,
                              const Sender& caller, Approach approach) {
  const bool is_proxied = !approach.vendor_host.empty();
  const std::string_view authority = is_proxied ? site.authorities.front() : site.authority_for(*wire.headers);
  const Placeholders placeholders(site, world.identity(), authority, caller.bearer ? &*caller.bearer : nullptr);
  scrub(wire, placeholders);
  const std::optional<Bearer>& bearer = caller.bearer;
  Call call{.service = &service, .had_credential = caller.had_credential};
  if (bearer) call.actor = bearer->claims.actor;
  service.decode(wire, call);
  if (caller.counts_as_agent && (caller.had_credential || (call.operation != nullptr && call.operation->is_public))) {
    call.actor = Actor{.handle = std::string(agent_handle), .graded = true};
  }
  // A service that knows what it lacks has the better advice.
  if (wire.kind != WireRequest::Body::none && !(call.rejection && call.rejection->reason == Reason::unsupported)) {
    if (auto refusal = refusal_of_unreadable(*wire.headers, wire.kind == WireRequest::Body::too_large))
      call.rejection = std::move(refusal);
  }
  if (auto refusal = site.quotas ? site.quotas->refusal_of_call(world) : std::nullopt)
    call.rejection = std::move(refusal);

  std::optional<Outcome> outcome = world.perform(call);
  // No handler of a service that a world's file describes can run without that world.
  if (!outcome) return answer_without_world(service, wire, caller.had_credential || service.is_described);
  RequestNotes& notes = request_notes();
  notes.is_emulated = true;
  notes.world = world.identity().id;
  notes.project = world.project();
  if (call.operation != nullptr) notes.operation = call.operation->name;
  if (const auto* socket = socket_of(service);
      socket != nullptr && call.name == socket->operation && outcome->reply.error.empty()) {
    const std::string ticket = world.find_courier(service.name)->issue_ticket(authority);
    outcome->text = replace_all(outcome->text, ticket_placeholder, ticket);
  }
  const std::vector<Actor> issued = std::move(outcome->reply.issued);
  net::Response response = to_response(std::move(*outcome));
  const auto render = [&](std::string text) {
    return placeholders.render(is_proxied ? name_vendors(std::move(text), world, service, approach.vendor_host)
                                          : readdress(std::move(text), service, approach),
                               bearer);
  };
  response.body = with_issued_tokens(render(std::move(response.body)), issued, site, world.identity(), service,
                                     bearer ? bearer->expires : std::nullopt);
  for (auto& [name, value] : response.headers) value = render(std::move(value));
  if (is_proxied) world.share_addresses();
  return response;
}

net::Response answer_at(const Site& site, const Worlds& worlds, const net::Request& request, Destination destination,
                        std::string_view vendor_host) {
  auto& [service, path, names_world, world, segment] = destination;
  if (service == nullptr) {
    return to_response(Problem(404, fmt::format("there is nothing at {}", abbreviate(request.path, 200)),
                               "a world's services are at /w/{world}/{service}/"));
  }
  request_notes().api = service->is_described ? std::string_view("openapi") : service->name;
  if (const auto* socket = socket_of(*service); socket != nullptr && world && path == socket->path) {
    if (Courier* courier = world->find_courier(service->name)) return open_socket(*courier, request);
  }
  const Approach approach{
      .names_world = names_world, .is_mounted = take_mount(*service, path), .vendor_host = vendor_host};
  WireRequest wire = decode_request(request, path);
  wire.names_world = names_world;
  if (service->batching) {
    const std::string_view root = std::string_view(request.path).substr(0, request.path.size() - path.size());
    const auto answer = [&](const net::Request& inner) {
      return vendor_host.empty()
                 ? call_service(site, worlds, inner)
                 : call_vendor(site, worlds, inner, {destination.world, destination.service, vendor_host});
    };
    if (auto response = answer_batch(*service, request, wire, root, answer)) return std::move(*response);
  }
  const std::vector<std::string> credentials = service->credentials(wire);
  Tokens tokens = tokens_among(credentials, *service, site);
  if (!names_world && !world && !tokens.valid.empty()) world = worlds.find_for_call(tokens.valid.front().claims.world);
  if (!world || world->blueprint().find_service(service->name) == nullptr) {
    net::Response response = answer_without_world(*service, wire, !credentials.empty());
    // A shared server's worlds are of many projects, and no replica has them all.
    if (names_world || world || site.is_shared || find_header(response.headers, unplaced_header).empty())
      return response;
    const auto common = common_answer(worlds, *service, wire);
    return common ? net::Response{200, {{"Content-Type", std::string(json_content_type)}}, to_json(*common)} : response;
  }

  const bool is_lenient =
      (names_world || !vendor_host.empty()) && service->takes_any_credential && site.allows_any_credential;
  Sender caller{.had_credential = !credentials.empty(),
                .counts_as_agent = is_lenient && tokens.valid.empty() && !tokens.has_invalid};
  caller.bearer = admit(*world, *service, std::move(tokens));
  if (is_attached(world->identity().id)) return to_response(mirror_refusal(world->identity().id));
  // As if its token were wrong, so that what needs none is refused too.
  if (is_stranger(site, destination, caller)) return answer_without_world(*service, wire, true);
  return answer_in_world(site, *world, *service, std::move(wire), caller, approach);
}

}  // namespace

net::Response call_service(const Site& site, const Worlds& worlds, const net::Request& request) {
  if (auto response = mcp::call_endpoint(site, worlds, request)) return std::move(*response);
  const bool names_world = request.path.starts_with(world_path);
  return answer_at(site, worlds, request,
                   names_world ? locate_by_path(worlds, request.path) : locate_by_token(site, worlds, request), {});
}

net::Response call_vendor(const Site& site, const Worlds& worlds, const net::Request& request, const VendorHost& host) {
  return answer_at(site, worlds, request, {host.service, request.path, false, host.world}, host.name);
}

}  // namespace sandlot::server
