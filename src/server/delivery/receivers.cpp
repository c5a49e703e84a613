#include "server/delivery/receivers.hpp"

#include <fmt/core.h>

#include "base/text.hpp"
#include "server/delivery/courier.hpp"
#include "server/problem.hpp"
#include "server/wire.hpp"

namespace sandlot::server {
namespace {

std::string declared_url(const Service& service, const World& world) {
  return service.outbound && service.outbound->url ? service.outbound->url(world) : "";
}

}  // namespace

net::Reach reach_of(const Site& site) {
  return site.allows_remote_receivers ? net::Reach::anywhere : net::Reach::loopback;
}

std::string parse_receiver_url(const Site& site, const Node& url) {
  // Its loopback is no team's own machine, but where its stores may listen.
  if (site.is_shared && !site.allows_remote_receivers) {
    url.fail(fmt::format("nothing can be delivered to \"{}\": this server is shared, and calls no URL",
                         abbreviate(url.text(), 200)),
             "use a socket, or have its operator start it with --allow-remote-receivers");
  }
  if (const auto fault = net::fault_in_url(url.text(), reach_of(site))) {
    url.fail(fmt::format("nothing can be delivered to \"{}\": {}", abbreviate(url.text(), 200), fault->message),
             std::string(fault->cause == net::Unanswered::Cause::out_of_reach ? reach_hint : ""));
  }
  return url.text();
}

void check_declared_receivers(const Site& site, const World& world) {
  for (const auto& service : world.blueprint().services) {
    const std::string url = declared_url(*service, world);
    if (!url.empty()) parse_receiver_url(site, Node(url, "services." + service->name));
  }
}

void use_declared_receivers(const HostedWorld& world) {
  for (const auto& courier : world.couriers()) {
    std::string url = declared_url(courier->service(), world.start());
    if (!url.empty()) courier->set_url(std::move(url), {}, Courier::Verify::when_needed);
  }
}

net::Response open_socket(Courier& courier, const net::Request& request) {
  if (!net::asks_for_websocket(request)) {
    Problem problem(426, "this address takes only a WebSocket handshake");
    problem.headers = {{"Upgrade", "websocket"}, {"Sec-WebSocket-Version", "13"}};
    return to_response(problem);
  }
  const Value query = decode_query(request.query);
  if (auto upgrade = courier.redeem_ticket(query["ticket"].text())) {
    return {.upgrade = std::move(upgrade)};
  }
  const Service& service = courier.service();
  return to_response(Problem(401, "this ticket has been used, or is not one of this world's",
                             fmt::format("call {} for each socket", service.outbound->socket->operation)));
}

}  // namespace sandlot::server
