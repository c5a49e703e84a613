#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "server/bearer.hpp"
#include "server/site.hpp"
#include "value/value.hpp"

namespace sandlot::server {

/// Stands for the server's own root.
inline constexpr std::string_view server_url_placeholder = "http://server.sandlot.invalid:80";

/// Keeps what differs from run to run out of a world, and puts it back into replies.
///
///     http://HOST:PORT/w/ID     https://sandlot.invalid
///     https://slack.com         https://sandlot.invalid/slack, in an address that the proxy has given out
///     HOST:PORT                 server.sandlot.invalid:80
///     ID                        sandlot-world-id, or sandlot-world-other for another world's
///     xoxb-sandlot-…            xoxb-sandlot-token-ACTOR-HASH, or xoxb-sandlot-token-other for another world's
///     Access::secret            sandlot-secret-SERVICE
///     a real secret             [redacted:VARIABLE]
///
/// Behind TLS, https and wss are stored as if they were http and ws. It is a view for one request: its arguments must
/// outlive it.
class Placeholders {
 public:
  /// `caller` has a token of this world's, which is then not verified again where the request repeats it.
  Placeholders(const Site& site, const Identity& world, std::string_view authority, const Bearer* caller = nullptr);

  std::string scrub_text(std::string text) const;
  /// In every string and key. A value with nothing to replace is returned as it is.
  Value scrub(const Value& value) const;

  /// Fills in JSON text or a header. A token comes back only to its own bearer, a service's secret only to the agent,
  /// and a real secret never.
  std::string render(std::string text, const std::optional<Bearer>& bearer) const;

 private:
  /// Nothing if there is nothing to replace.
  std::optional<std::string> scrubbed_text(std::string_view text) const;
  std::optional<Value> scrubbed(const Value& value) const;

  const Site& site_;
  const Identity& world_;
  std::string_view authority_;
  const Bearer* caller_;
  std::size_t shortest_;  ///< No shorter text has anything to replace
};

}  // namespace sandlot::server
