#pragma once

#include <string>
#include <string_view>

#include "server/hosted_world.hpp"

/// A reply that goes through the proxy names the vendors' hosts. `Placeholders` knows such addresses when they come
/// back, so a world holds the same records whichever way its clients reach it.
namespace sandlot::server {

/// Puts the vendors' own in place of the placeholders for the world's services: `host` for the one that was called.
std::string name_vendors(std::string text, const HostedWorld& world, const Service& called, std::string_view host);

}  // namespace sandlot::server
