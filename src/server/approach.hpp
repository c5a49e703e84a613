#pragma once

#include <cstddef>
#include <string>
#include <string_view>

#include "world/service.hpp"

/// The ways to a service's API other than /w/{world}/{service}/. Clients follow the addresses in a reply only if those
/// start as the one that they were given does, so a reply points back the way that its request came.
namespace sandlot::server {

struct Approach {
  bool names_world = true;
  bool is_mounted = false;
  std::string_view vendor_host;  ///< That the client asked the proxy for; empty if it came by Sandlot's address
};

/// Of the longest of the service's `host_paths`, or of its `mount`, that starts the path; 0 if none does.
std::size_t host_path_length(const Service& service, std::string_view path);

/// Takes the service's `mount` off the path, if it starts with it.
bool take_mount(const Service& service, std::string_view& path);

/// Turns the placeholders for addresses in the service's API into those for this approach.
std::string readdress(std::string text, const Service& service, Approach approach);

}  // namespace sandlot::server
