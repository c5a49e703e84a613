#pragma once

#include <optional>

#include "net/http.hpp"
#include "server/site.hpp"

namespace sandlot::server {

/// The dashboard's page at `/`, and its files. They hold no data, so they need no key. Nothing for any other request,
/// nor for one to `/` that is meant for a service.
std::optional<net::Response> call_dashboard(const Site& site, const net::Request& request);

/// Services share the dashboard's origin, and give back files that agents made. A browser treats what this returns as
/// another site's, and runs no script in it.
net::Response confine_in_browser(net::Response response);

}  // namespace sandlot::server
