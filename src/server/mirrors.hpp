#pragma once

#include <string_view>
#include <vector>

#include "server/problem.hpp"
#include "server/routes.hpp"

/// Worlds that come from elsewhere. A mirror follows a world that `serve --attach` runs. Its records are whatever was
/// uploaded, and handlers trust records, so it is only ever shown: no handler runs on it, and it has no tokens.
namespace sandlot::server {

std::vector<Route> mirror_routes();

/// For whatever would run a handler on a mirror.
Problem mirror_refusal(std::string_view id);

/// Throws that if the request's world is a mirror, unless the route only shows it, follows its source or deletes it.
void guard_mirror(const Route& route, const ControlRequest& request);

/// `{id, now, attached, services: {NAME: {}}}`.
Value describe_mirror(const HostedWorld& mirror);

}  // namespace sandlot::server
