#include <fmt/core.h>

#include <algorithm>
#include <optional>
#include <utility>

#include "base/encoding.hpp"
#include "base/text.hpp"
#include "net/outbound.hpp"
#include "net/outbound/channel.hpp"
#include "net/outbound/route.hpp"
#include "net/reader.hpp"
#include "net/writer.hpp"

namespace sandlot::net {
namespace {

using Kind = NoReply::Kind;

constexpr int max_redirects = 5;

Response read_reply(Channel& channel, bool has_no_body, std::size_t max_bytes) {
  InputBuffer input;
  ResponseReader reader(has_no_body);
  for (std::size_t total = 0;;) {
    const std::size_t count = channel.read(input.space());
    input.received(count);
    total += count;
    if (total > max_bytes) throw ChannelFailure(fmt::format("the reply is over {} KiB", max_bytes >> 10U), true);
    auto reply = count == 0 ? std::optional(reader.finish()) : reader.read(input);
    if (!reply) continue;
    if (!*reply) throw ChannelFailure(reply->error().message);
    return **std::move(reply);
  }
}

Headers proxy_headers(const Destination& proxy) {
  if (proxy.userinfo.empty()) return {};
  return {{"Proxy-Authorization", "Basic " + to_base64(proxy.userinfo)}};
}

Result<Response, NoReply> exchange(Request request, const Destination& destination, const OutboundTerms& terms,
                                   Channel::Deadline deadline) {
  const auto route = proxy_for(destination, terms);
  if (!route) return NoReply{Kind::hopeless, route.error().message};
  const std::optional<Destination>& proxy = *route;
  Kind progress = Kind::unsent;
  try {
    Channel channel(terms, deadline);
    channel.connect(proxy ? proxy->host : destination.host, proxy ? proxy->port : destination.port);
    std::string target = destination.target;
    if (destination.tls) {
      if (proxy) open_tunnel(channel, *proxy, destination);
      channel.start_tls(destination.host);
    } else if (proxy) {
      target = destination.origin() + target;
      for (auto& added : proxy_headers(*proxy)) request.headers.push_back(std::move(added));
    }
    progress = Kind::lost;
    channel.write(request_head(request, target, destination.authority) + request.body);
    return read_reply(channel, request.method == "HEAD", terms.max_reply_bytes);
  } catch (const ChannelFailure& failure) {
    return NoReply{failure.hopeless() ? Kind::hopeless : progress,
                   fmt::format("request to {}{} failed: {}", destination.origin(),
                               proxy ? " through the proxy " + proxy->authority : "", failure.what())};
  }
}

/// The other redirects ask for a write to be turned into a read, whose success would pass for the write's.
bool redirects(int status, std::string_view method) {
  return status == 307 || status == 308 || (method == "GET" && status >= 301 && status <= 303);
}

}  // namespace

void open_tunnel(Channel& channel, const Destination& proxy, const Destination& destination) {
  constexpr std::size_t max_head_bytes = 64UL << 10U;
  const bool is_ipv6 = destination.host.find(':') != std::string::npos;
  const std::string target =
      fmt::format("{}:{}", is_ipv6 ? "[" + destination.host + "]" : destination.host, destination.port);
  std::string head = fmt::format("CONNECT {0} HTTP/1.1\r\nHost: {0}\r\n", target);
  for (const auto& [name, value] : proxy_headers(proxy)) head += fmt::format("{}: {}\r\n", name, value);
  channel.write(head + "\r\n");
  const int status = read_reply(channel, true, max_head_bytes).status;
  if (status >= 300) throw ChannelFailure(fmt::format("the proxy refused a tunnel with {}", status), status < 500);
}

Result<Response, NoReply> send(const Outgoing& request, const OutboundTerms& terms) {
  if (!is_token(request.method))
    return NoReply{Kind::hopeless, fmt::format("\"{}\" is not an HTTP method", printable(request.method))};
  auto destination = parse_destination(request.url);
  if (!destination) return NoReply{Kind::hopeless, destination.error().message};
  if (!destination->userinfo.empty()) return NoReply{Kind::hopeless, "the URL must have no user or password"};
  const auto deadline = std::chrono::steady_clock::now() + std::min<Duration>(terms.timeout, std::chrono::years{100});
  for (int hops = 0; hops <= max_redirects; ++hops) {
    auto reply = exchange({.method = request.method, .headers = request.headers, .body = request.body}, *destination,
                          terms, deadline);
    if (!reply || !redirects(reply->status, request.method)) return reply;
    auto next = follow(*destination, header(reply->headers, "Location"));
    if (!next || !next->has_origin_of(*destination)) {
      return NoReply{Kind::hopeless, fmt::format("{} redirects to {}, where Sandlot does not take its credentials",
                                                 destination->origin(), next ? next->origin() : "no valid URL")};
    }
    destination = std::move(next);
  }
  return NoReply{Kind::hopeless, destination->origin() + " redirects too often"};
}

}  // namespace sandlot::net
