#pragma once

#include <optional>

#include "net/http.hpp"
#include "server/worlds.hpp"

namespace sandlot::server {

/// Answers a CONNECT, or a request for a whole URL, for the world that its proxy credentials name: a vendor's host
/// leads to that world, an allowed host to itself, and any other to a refusal in the journal. Nothing for other
/// requests, or if the site has no proxy. The site and the worlds must outlive the server.
std::optional<net::Response> call_proxy(const Site& site, const Worlds& worlds, const net::Request& request);

}  // namespace sandlot::server
