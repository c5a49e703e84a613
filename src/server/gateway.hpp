#pragma once

#include "net/http.hpp"
#include "server/worlds.hpp"

namespace sandlot::server {

/// Answers a request to an emulated service: at /w/{world}/{service}/…, at a vendor's own path, or over MCP. Any other
/// is a 404.
net::Response call_service(const Site& site, const Worlds& worlds, const net::Request& request);

/// Where the proxy has found that a request belongs.
struct VendorHost {
  Worlds::Handle world;
  const Service* service = nullptr;
  std::string_view name;
};

/// Answers a request that its client meant for the vendor's own host.
net::Response call_vendor(const Site& site, const Worlds& worlds, const net::Request& request, const VendorHost& host);

}  // namespace sandlot::server
