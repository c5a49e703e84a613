#include "server/signing.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "base/hash.hpp"
#include "base/text.hpp"

// A token's end is signed as part of its world, "WORLD@MICROSECONDS". No world's id has an "@".

namespace sandlot::server {

std::string sign_token(const Site& site, Claims claims, std::string_view vendor_prefix, std::optional<Time> expires) {
  if (site.token_lifetime) expires = std::min(expires.value_or(Time::max()), wall_clock() + *site.token_lifetime);
  if (expires) claims.world += fmt::format("@{}", unix_micros(*expires));
  return mint_token(claims, vendor_prefix, site.secret);
}

std::optional<Bearer> read_token(const Site& site, std::string_view token) {
  // A client sends one token again and again, so each thread keeps the last that it found valid.
  thread_local std::optional<Bearer> last;
  thread_local std::string last_secret;
  if (last && last_secret == site.secret && secrets_equal(last->token, token)) return last;
  std::optional<Claims> claims = verify_token(token, site.secret);
  for (const std::string& other : site.other_secrets) {
    if (!claims) claims = verify_token(token, other);
  }
  if (!claims) return {};
  Bearer bearer{std::string(token), std::move(*claims)};
  std::string& world = bearer.claims.world;
  if (const std::size_t mark = world.find('@'); mark != std::string::npos) {
    bearer.expires = from_unix_micros(parse_decimal(std::string_view(world).substr(mark + 1)).value_or(0));
    world.resize(mark);
  }
  last_secret = site.secret;
  return last = std::move(bearer);
}

}  // namespace sandlot::server
