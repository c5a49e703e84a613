#include "server/proxy/hosts.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "catalog/registry.hpp"
#include "server/approach.hpp"

namespace sandlot::server {
namespace {

constexpr std::string_view wildcard = "*.";

void refuse_emulated(const Node& node, const std::string& pattern, const Service& service) {
  for (const std::string& host : service.hosts) {
    if (!host_matches(pattern, host) && !host_matches(host, pattern)) continue;
    node.fail(fmt::format("\"{}\" would let the agent through to the real {} ({})", node.text(), service.title, host),
              "name only the hosts that Sandlot does not emulate, such as the model's");
  }
}

}  // namespace

bool host_matches(std::string_view pattern, std::string_view host) {
  return pattern.starts_with(wildcard) ? host.ends_with(pattern.substr(1)) : host == pattern;
}

bool is_loopback(std::string_view host) { return host == "localhost" || host == "127.0.0.1" || host == "::1"; }

const Service* service_at(const Blueprint& blueprint, std::string_view host, std::string_view path) {
  const Service* best = nullptr;
  for (const auto& service : blueprint.services) {
    if (std::ranges::none_of(service->hosts, [&](const std::string& each) { return host_matches(each, host); }))
      continue;
    if (best == nullptr || host_path_length(*service, path) > host_path_length(*best, path)) best = service.get();
  }
  return best;
}

std::string usual_host(const Service& service) {
  const std::string& first = service.hosts.front();
  return first.starts_with(wildcard) ? "sandlot" + first.substr(1) : first;
}

bool allows(const AllowedHosts& allowed, const net::Endpoint& target) {
  return std::ranges::any_of(allowed, [&](const AllowedHost& each) {
    return (each.port == 0 ? target.port == 443 || target.port == 80 : target.port == each.port) &&
           (host_matches(each.pattern, target.host) || (is_loopback(each.pattern) && is_loopback(target.host)));
  });
}

AllowedHost parse_allowed_host(const Node& node, const Blueprint& blueprint) {
  const std::string text = node.text();
  const std::string start(text.starts_with(wildcard) ? wildcard : "");
  const auto endpoint = net::parse_endpoint(text.substr(start.size()), 0);
  if (!endpoint) {
    node.fail(fmt::format("\"{}\" is not a host", text),
              "write it like api.anthropic.com, *.openai.azure.com or localhost:11434, with no scheme or path");
  }
  AllowedHost allowed{start + endpoint->host, endpoint->port};
  if (is_loopback(allowed.pattern) && allowed.port == 0)
    node.fail(fmt::format("\"{}\" needs a port", text), "write it like localhost:11434");
  for (const auto& service : builtin_services()) refuse_emulated(node, allowed.pattern, *service);
  for (const auto& service : blueprint.services) refuse_emulated(node, allowed.pattern, *service);
  return allowed;
}

}  // namespace sandlot::server
