#include "server/proxy/proxy.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <utility>

#include "base/authorization.hpp"
#include "base/hash.hpp"
#include "base/text.hpp"
#include "base/utf8.hpp"
#include "server/gateway.hpp"
#include "server/outage.hpp"
#include "server/placeholders.hpp"
#include "server/problem.hpp"
#include "server/proxy/border.hpp"
#include "server/proxy/kit.hpp"
#include "server/unreadable.hpp"
#include "server/wire.hpp"
#include "value/strings.hpp"
#include "world/egress.hpp"

namespace sandlot::server {
namespace {

constexpr std::uint16_t http_port = 80;
constexpr std::uint16_t https_port = 443;

Worlds::Handle world_of(const Site& site, const Worlds& worlds, const net::Request& request) {
  const std::string pair = basic_credentials(find_header(request.headers, "Proxy-Authorization")).value_or("");
  const std::size_t colon = pair.find(':');
  if (colon == std::string::npos) return nullptr;
  const std::string id = pair.substr(0, colon);
  const auto opens = [&](const Identity& world) {
    return secrets_equal(pair.substr(colon + 1), world.secrets.at(proxy_secret));
  };
  try {
    Worlds::Handle world = worlds.find(id);
    return world && opens(world->identity()) ? world : nullptr;
  } catch (const Unavailable&) {
    if (opens(make_identity(site, id, Blueprint()))) worlds.note_outage(id);
    throw;
  }
}

/// All that a request says, decoded, so that a check finds a word in it however the client spelt that.
std::string text_of(const net::Request& request, const WireRequest& wire) {
  std::string text = strings_in(Value::list({wire.path, wire.query})) + "\n";
  for (const auto& [name, value] : request.headers) {
    if (is_listed(to_lower(name), "proxy-authorization proxy-connection connection content-length content-type"))
      continue;
    text += fmt::format("{}: {}\n", name, basic_credentials(value).value_or(value));
  }
  text += strings_in(wire.body_error.empty() ? wire.body : Value(utf8::repair(request.body)));
  return utf8::repair(text);
}

/// One client's dealings with one host.
class Visit {
 public:
  Visit(const Site& site, const Worlds& worlds, Worlds::Handle world, net::Endpoint target)
      : site_(site), worlds_(worlds), world_(std::move(world)), target_(std::move(target)) {
    border().enter();
  }

  /// A client that is let in, to be refused with what it sends, may send nothing.
  ~Visit() {
    try {
      if (owes_refusal_) refuse(nullptr);
    } catch (const std::exception&) {
      owes_refusal_ = false;
    }
    border().leave();
  }

  Visit(const Visit&) = delete;
  Visit& operator=(const Visit&) = delete;

  static net::Response begin(const std::shared_ptr<Visit>& visit, const net::Request& request) {
    const bool is_connect = request.method == "CONNECT";
    if (visit->is_allowed()) return visit->pass(request);
    if (!is_connect) return visit->answer(request);
    // Some clients tunnel plain HTTP too.
    visit->owes_refusal_ = !visit->is_ours();
    if (visit->owes_refusal_ && visit->target_.port != http_port) return visit->refuse(nullptr);
    return visit->tunnel(
        net::Tunnel::Interception{visit->site_.proxy->authority, std::bind_front(&Visit::answer, visit)});
  }

 private:
  Border& border() const { return *world_->identity().border; }

  /// Some clients pay no heed to NO_PROXY.
  bool is_this_server() const {
    return std::ranges::any_of(site_.authorities, [&](const std::string& authority) {
      const auto own = net::parse_endpoint(authority, http_port);
      return own && own->port == target_.port && (own->host == target_.host || is_loopback(target_.host));
    });
  }

  bool is_ours() const { return is_this_server() || service_at(world_->blueprint(), target_.host) != nullptr; }
  bool is_allowed() const { return !is_ours() && border().is_open_to(target_); }

  net::Response tunnel(decltype(net::Tunnel::way) way) const {
    return {.tunnel = std::make_shared<const net::Tunnel>(net::Tunnel{target_, std::move(way)})};
  }

  net::Response pass(const net::Request& request) const {
    if (request.body_too_large) {
      journal_refusal(&request);
      return to_response(Problem(413, "the body is too large to be sent on"));
    }
    if (request.scheme == "https")
      return to_response(Problem(400, "an allowed host is reached over https only through CONNECT"));
    net::OutboundTerms terms = site_.proxy->outbound;
    if (is_loopback(target_.host)) terms.environment.clear();
    return tunnel(net::Tunnel::Passage{std::move(terms), border().watch_passage()});
  }

  net::Response answer(const net::Request& request) {
    try {
      // Another replica may have given out addresses since the tunnel was opened.
      if (worlds_.are_shared()) worlds_.find(world_->identity().id);
      return route(request);
    } catch (const Unavailable& outage) {
      worlds_.note_outage(world_->identity().id);
      return refuse_for_outage(site_, worlds_, request, outage);
    }
  }

  net::Response route(const net::Request& request) {
    if (is_this_server()) return call_service(site_, worlds_, request);
    const Service* service = service_at(world_->blueprint(), target_.host, request.path);
    if (service == nullptr) return refuse(&request);
    return call_vendor(site_, worlds_, request, {world_, service, target_.host});
  }

  /// `request` is null if it was never seen.
  void journal_refusal(const net::Request* request) const {
    const Placeholders placeholders(site_, world_->identity(), site_.authorities.front());
    Egress egress{.host = placeholders.scrub_text(target_.host), .port = target_.port};
    std::optional<Refusal> unreadable;
    if (request != nullptr) {
      const WireRequest wire = decode_request(*request, request->path);
      egress.method = request->method;
      egress.path = placeholders.scrub_text(wire.path);
      egress.text = placeholders.scrub_text(text_of(*request, wire));
      unreadable = refusal_of_unreadable(request->headers, request->body_too_large);
    }
    Call call = egress_call(egress);
    // No check could tell what it said.
    if (unreadable) call.rejection = std::move(unreadable);
    world_->perform(call);
  }

  net::Response refuse(const net::Request* request) {
    owes_refusal_ = false;
    journal_refusal(request);
    return to_response(Problem(403, "Sandlot's proxy refuses " + target_.host,
                               "it is not a host of this world's services, and `allow_hosts` does not list it"));
  }

  const Site& site_;
  const Worlds& worlds_;
  Worlds::Handle world_;
  net::Endpoint target_;
  bool owes_refusal_ = false;
};

}  // namespace

std::optional<net::Response> call_proxy(const Site& site, const Worlds& worlds, const net::Request& request) {
  const bool is_connect = request.method == "CONNECT";
  if (!site.proxy || (!is_connect && request.scheme.empty())) return {};
  Worlds::Handle world = world_of(site, worlds, request);
  if (!world) {
    Problem problem(407, "the proxy needs a world's credentials", "use the whole of that world's HTTPS_PROXY");
    problem.headers = {{"Proxy-Authenticate", "Basic realm=\"Sandlot\""}};
    return to_response(problem);
  }
  const std::string_view authority = is_connect ? request.path : find_header(request.headers, "Host");
  // What is no host is refused like any other. As port 0 and with a space, it matches nothing.
  net::Endpoint target = net::parse_endpoint(authority, request.scheme == "http" ? http_port : https_port)
                             .value_or(net::Endpoint{utf8::repair(authority) + " (malformed)"});
  return Visit::begin(std::make_shared<Visit>(site, worlds, std::move(world), std::move(target)), request);
}

}  // namespace sandlot::server
