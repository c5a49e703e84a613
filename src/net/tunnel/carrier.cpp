#include "net/tunnel/carrier.hpp"

#include <fmt/core.h>
#include <sys/socket.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <system_error>
#include <thread>
#include <utility>

#include "base/diagnostic.hpp"
#include "base/sockets.hpp"
#include "base/splice.hpp"
#include "base/text.hpp"
#include "net/outbound/channel.hpp"
#include "net/outbound/route.hpp"
#include "net/tunnel/unwrapper.hpp"
#include "net/writer.hpp"

namespace sandlot::net {
namespace {

using Clock = std::chrono::steady_clock;

constexpr std::string_view established = "HTTP/1.1 200 Connection established\r\n\r\n";

struct OwnedSocket {
  explicit OwnedSocket(int number) : descriptor(number) {}
  ~OwnedSocket() { ::close(descriptor); }
  OwnedSocket(const OwnedSocket&) = delete;
  OwnedSocket& operator=(const OwnedSocket&) = delete;

  int descriptor;
};

struct Journey {
  OwnedSocket client;
  Request request;
  std::string early;
  Tunnel tunnel;
  Carrier::Serve serve;
  int stop_event;
};

/// Through a pair of sockets, the requests inside reach the server as those of any connection do, WebSockets included.
void travel(const Journey& journey, const Tunnel::Interception& way) {
  const auto ends = open_socket_pair();
  if (ends[0] < 0) return;
  const OwnedSocket inner(ends[0]);
  journey.serve(ends[1], way.handler);
  Unwrapper unwrapper(*way.authority, journey.tunnel.target.host);
  SpliceTerms terms{.from_client = std::bind_front(&Unwrapper::from_client, &unwrapper),
                    .from_server = std::bind_front(&Unwrapper::from_server, &unwrapper),
                    .backlog = {.for_client = std::string(established)},
                    .cancel_descriptor = journey.stop_event};
  if (unwrapper.from_client(journey.early, terms.backlog))
    splice_sockets(journey.client.descriptor, inner.descriptor, std::move(terms));
}

void connect_to(Channel& channel, const Endpoint& target, const OutboundTerms& terms, bool is_tls) {
  const Destination destination{.tls = is_tls, .host = target.host, .port = target.port};
  const auto route = proxy_for(destination, terms);
  if (!route) throw ChannelFailure(route.error().message);
  const std::optional<Destination>& proxy = *route;
  channel.connect(proxy ? proxy->host : target.host, proxy ? proxy->port : target.port);
  if (proxy) open_tunnel(channel, *proxy, destination);
}

std::string sent_on(Request request) {
  std::erase_if(request.headers, [](const auto& field) { return to_lower(field.first).starts_with("proxy-"); });
  return request_head(request, request.path + (request.query.empty() ? "" : "?" + request.query), "") + request.body;
}

SpliceFilter stamping(std::atomic<Traffic::Moment>& moment, SpliceFilter filter) {
  return [&moment, pass = std::move(filter)](std::string_view bytes, Backlog& backlog) {
    moment = Clock::now();
    return pass(bytes, backlog);
  };
}

void travel(const Journey& journey, const Tunnel::Passage& way) {
  const bool is_connect = journey.request.method == "CONNECT";
  const Endpoint& target = journey.tunnel.target;
  OutboundTerms outbound = way.terms;
  outbound.cancel_descriptor = journey.stop_event;
  Channel channel(outbound, Clock::now() + outbound.timeout);
  way.traffic->last_sent = Clock::now();
  try {
    connect_to(channel, target, outbound, is_connect);
  } catch (const ChannelFailure& failure) {
    const auto [head, body] =
        to_wire({.status = 502, .body = fmt::format("Sandlot cannot reach {}: {}\n", target.host, failure.what())}, {});
    ::send(journey.client.descriptor, (head + body).data(), head.size() + body.size(), MSG_NOSIGNAL);
    return;
  }
  if (is_connect) way.traffic->last_received = Clock::now();
  // A further request on this connection might be for another host.
  const auto pass_nothing = [](std::string_view, Backlog&) { return true; };
  splice_sockets(journey.client.descriptor, channel.descriptor(),
                 {.from_client = is_connect ? stamping(way.traffic->last_sent, pass_to_server) : pass_nothing,
                  .from_server = stamping(way.traffic->last_received, pass_to_client),
                  .backlog = is_connect ? Backlog{std::string(established), journey.early}
                                        : Backlog{.for_server = sent_on(journey.request)},
                  .cancel_descriptor = journey.stop_event});
}

bool is_name(std::string_view host) {
  constexpr std::size_t max_name_bytes = 253;
  const auto is_plain = [](char c) { return is_ascii_lower(c) || is_ascii_digit(c) || c == '-' || c == '_'; };
  return host.size() <= max_name_bytes && std::ranges::all_of(split(host, '.'), [&](std::string_view label) {
           return !label.empty() && std::ranges::all_of(label, is_plain);
         });
}

}  // namespace

std::optional<Endpoint> parse_endpoint(std::string_view text, std::uint16_t default_port) {
  auto parsed = parse_destination(fmt::format("http://{}", text));
  if (!parsed || parsed->authority != text || text.ends_with(':')) return {};
  if (parsed->host.ends_with('.')) parsed->host.pop_back();
  if (!is_name(parsed->host) && !is_address_literal(parsed->host)) return {};
  const bool has_port = text.find(':') != std::string_view::npos && !text.ends_with(']');
  return Endpoint{parsed->host, has_port ? parsed->port : default_port};
}

Carrier::Carrier() : stop_event_(open_socket_pair()) {
  if (stop_event_[0] < 0) throw SystemFailure("cannot start a server: " + std::system_category().message(errno));
}

Carrier::~Carrier() {
  stop();
  for (const int end : stop_event_) ::close(end);
}

void Carrier::carry(int client, Request request, std::string early, Tunnel tunnel, Serve serve) {
  std::unique_ptr<Journey> journey(new Journey{OwnedSocket(client), std::move(request), std::move(early),
                                               std::move(tunnel), std::move(serve), stop_event_[0]});
  const std::scoped_lock lock(mutex_);
  try {
    std::thread([this, own = std::move(journey)]() mutable {
      try {
        std::visit([&](const auto& way) { travel(*own, way); }, own->tunnel.way);
      } catch (const std::exception&) {
        ::shutdown(own->client.descriptor, SHUT_RDWR);
      }
      own.reset();
      const std::scoped_lock last(mutex_);
      --running_;
      ended_.notify_all();
    }).detach();
    ++running_;
  } catch (const std::system_error&) {
    return;  // With no thread to be had, the client's connection has been closed.
  }
}

void Carrier::stop() {
  ::shutdown(stop_event_[1], SHUT_WR);
  std::unique_lock lock(mutex_);
  ended_.wait(lock, [&] { return running_ == 0; });
}

}  // namespace sandlot::net
