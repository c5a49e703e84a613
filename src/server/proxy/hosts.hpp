#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "net/tunnel.hpp"
#include "value/document.hpp"
#include "world/blueprint.hpp"

/// Which hosts the proxy answers for, and which it lets the agent reach.
namespace sandlot::server {

/// A pattern is a host, or "*." and a domain for every host below that.
bool host_matches(std::string_view pattern, std::string_view host);

bool is_loopback(std::string_view host);

/// The world's service at that host; null if there is none. Of several, the one whose paths start most like `path`.
const Service* service_at(const Blueprint& blueprint, std::string_view host, std::string_view path = {});

/// The host by which replies name a service that has any.
std::string usual_host(const Service& service);

struct AllowedHost {
  std::string pattern;
  std::uint16_t port = 0;  ///< 0 stands for 443 and 80
};
using AllowedHosts = std::vector<AllowedHost>;

bool allows(const AllowedHosts& allowed, const net::Endpoint& target);

/// Refuses a pattern that covers a host of a built-in service, or of one in the blueprint. Throws InvalidInput.
AllowedHost parse_allowed_host(const Node& node, const Blueprint& blueprint);

}  // namespace sandlot::server
