#include "net/outbound/route.hpp"

#include <arpa/inet.h>
#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <boost/url/parse.hpp>
#include <boost/url/url.hpp>

#include "base/text.hpp"

namespace sandlot::net {
namespace {

/// 4 or 16 bytes; none for a name.
std::string address_bytes(const std::string& host) {
  std::array<char, 16> bytes{};
  if (inet_pton(AF_INET, host.c_str(), bytes.data()) == 1) return {bytes.data(), 4};
  if (inet_pton(AF_INET6, host.c_str(), bytes.data()) == 1) return {bytes.data(), bytes.size()};
  return {};
}

std::string_view unbracketed(std::string_view host) {
  return host.starts_with('[') && host.ends_with(']') ? host.substr(1, host.size() - 2) : host;
}

bool is_in_network(const std::string& host, std::string_view network, std::string_view prefix) {
  const std::string address = address_bytes(host);
  const std::string base = address_bytes(std::string(unbracketed(network)));
  const auto bits = static_cast<std::size_t>(parse_decimal(prefix).value_or(-1));
  if (address.empty() || address.size() != base.size() || bits > address.size() * 8) return false;
  for (std::size_t bit = 0; bit < bits; ++bit) {
    if ((static_cast<unsigned char>(address[bit / 8] ^ base[bit / 8]) & (0x80U >> (bit % 8))) != 0) return false;
  }
  return true;
}

/// An entry of no_proxy: "*", a domain with all below it, an address or a network, or either of those with a port.
bool exempts(std::string_view entry, const Destination& destination) {
  if (entry == "*") return true;
  if (const auto slash = entry.find('/'); slash != std::string_view::npos)
    return is_in_network(destination.host, entry.substr(0, slash), entry.substr(slash + 1));
  if (const std::string port = fmt::format(":{}", destination.port);
      entry.ends_with(port) && !is_address_literal(std::string(entry))) {
    entry.remove_suffix(port.size());
  }
  entry = unbracketed(entry);
  if (entry.starts_with("*.")) entry.remove_prefix(1);
  if (entry.starts_with('.')) entry.remove_prefix(1);
  if (entry.empty()) return false;
  return destination.host == entry ||
         (!is_address_literal(destination.host) && destination.host.ends_with("." + std::string(entry)));
}

std::string variable(const OutboundTerms& terms, const std::string& name) {
  for (const std::string& spelling : {name, to_upper(name)}) {
    const auto found = terms.environment.find(spelling);
    if (found != terms.environment.end() && !trim(found->second).empty()) return std::string(trim(found->second));
  }
  return {};
}

}  // namespace

bool is_address_literal(const std::string& host) { return !address_bytes(host).empty(); }

Result<Destination> parse_destination(std::string_view url) {
  const auto parsed = boost::urls::parse_uri(url);
  if (!parsed || parsed->encoded_host().empty()) return Error{"expected a URL such as https://example.com"};
  const bool tls = parsed->scheme_id() == boost::urls::scheme::https;
  if (!tls && parsed->scheme_id() != boost::urls::scheme::http) return Error{"only http and https are supported"};
  const std::string_view port_text = parsed->port();
  const std::int64_t port = port_text.empty() ? (tls ? 443 : 80) : parse_decimal(port_text).value_or(0);
  if (port < 1 || port > 65535) return Error{"the port must be from 1 to 65535"};
  std::string target = parsed->encoded_path().empty() ? "/" : std::string(parsed->encoded_path());
  if (parsed->has_query()) target += "?" + std::string(parsed->encoded_query());
  return Destination{.tls = tls,
                     .host = to_lower(unbracketed(std::string(parsed->encoded_host()))),
                     .port = static_cast<std::uint16_t>(port),
                     .authority = std::string(parsed->encoded_host_and_port()),
                     .target = std::move(target),
                     .userinfo = parsed->userinfo()};
}

Result<Destination> follow(const Destination& from, std::string_view location) {
  const std::string here = from.origin() + from.target;
  const auto base = boost::urls::parse_uri(here);
  const auto reference = boost::urls::parse_uri_reference(location);
  boost::urls::url resolved;
  if (!base || !reference || !boost::urls::resolve(*base, *reference, resolved)) return Error{"it is not a URL"};
  return parse_destination(std::string(resolved.data(), resolved.size()));
}

Result<std::optional<Destination>> proxy_for(const Destination& destination, const OutboundTerms& terms) {
  std::string name = destination.tls ? "https_proxy" : "http_proxy";
  if (variable(terms, name).empty()) name = "all_proxy";
  const std::string url = variable(terms, name);
  const std::string exempt = replace_all(to_lower(variable(terms, "no_proxy")), " ", ",");
  const auto applies = [&](std::string_view entry) { return exempts(entry, destination); };
  if (url.empty() || std::ranges::any_of(split(exempt, ','), applies)) return std::optional<Destination>();
  auto proxy = parse_destination(url.find("://") == std::string::npos ? "http://" + url : url);
  if (!proxy || proxy->tls) return Error{fmt::format("{} must be like http://HOST:PORT", to_upper(name))};
  return std::optional(*std::move(proxy));
}

}  // namespace sandlot::net
