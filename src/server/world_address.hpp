#pragma once

#include <string>
#include <string_view>

#include "server/site.hpp"

/// What names a world in a URL's path: its id and, on a shared server, a pass. Some calls need no token, and an id can
/// be guessed or seen with a read-only key, so there it is the pass that lets such a call in.
namespace sandlot::server {

/// The pass's key in `Identity::secrets`. No service can have this name.
inline constexpr const char* pass_secret = "url.pass";
inline constexpr std::string_view pass_mark = "~";

/// "ID" or "ID~PASS".
inline std::string address_segment(const Identity& world) {
  const auto pass = world.secrets.find(pass_secret);
  return pass == world.secrets.end() ? world.id : std::string(world.id).append(pass_mark).append(pass->second);
}

inline std::string_view id_in_segment(std::string_view segment) { return segment.substr(0, segment.find(pass_mark)); }

}  // namespace sandlot::server
