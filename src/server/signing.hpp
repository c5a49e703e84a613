#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "base/time.hpp"
#include "server/site.hpp"

/// World tokens as a server issues and takes them: under any of its secrets, and with an end in real time, of which
/// no world knows.
namespace sandlot::server {

/// A token that this server has signed.
struct Bearer {
  std::string token;
  Claims claims;
  std::optional<Time> expires;

  bool has_expired() const { return expires && *expires <= wall_clock(); }
};

/// It ends at `expires` or after the site's `token_lifetime`, whichever comes first.
std::string sign_token(const Site& site, Claims claims, std::string_view vendor_prefix,
                       std::optional<Time> expires = {});

/// Nothing unless the site has signed it. It may have expired.
std::optional<Bearer> read_token(const Site& site, std::string_view token);

}  // namespace sandlot::server
