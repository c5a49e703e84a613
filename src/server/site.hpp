#pragma once

#include <cstddef>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "base/headers.hpp"
#include "world/service.hpp"
#include "world/token.hpp"

namespace sandlot::server {

class Border;
class Quotas;
struct ProxyKit;

/// One spelling of a real secret, and what takes its place.
struct Redaction {
  std::string secret;
  std::string placeholder;
};

/// A shorter value occurs in ordinary text, and hiding that would blind the checks.
inline constexpr std::size_t min_secret_bytes = 8;

/// Each secret as it is, and as JSON strings and URLs spell it. The longest come first.
std::vector<Redaction> redactions_for(const Variables& secrets);

/// What tells one server from another, and so must stay out of its worlds.
struct Site {
  std::string secret;                    ///< Signs tokens
  std::vector<std::string> authorities;  ///< "127.0.0.1:8000". The first is the one that the server gives out.
  /// Whether clients may know the server by other names. If so, a client can have any one address hidden from the
  /// journal by sending it as Host, so a server that grades must not allow it.
  bool has_other_names = false;
  std::vector<Redaction> redactions;
  /// Whether `Service::takes_any_credential` counts. Whoever knows a world's id can then act in it, so a server that
  /// is shared does not allow it.
  bool allows_any_credential = true;
  /// Whether deliveries may go to addresses other than loopback.
  bool allows_remote_receivers = false;
  std::shared_ptr<const ProxyKit> proxy;  ///< Null unless the server is a proxy too
  /// As `parse_origin` gives it, or empty. Its authority is the first, and the only one that is given out.
  std::string public_url;
  bool is_shared = false;  ///< By teams that must not be able to harm each other
  /// What these have signed is good too: the secret that is to come, if there is one, and then the earlier ones.
  std::vector<std::string> other_secrets;
  /// From which a named world's own secrets derive, as its id does not tell what it was made under. Empty for `secret`.
  std::string oldest_secret;
  std::optional<Duration> token_lifetime;  ///< In real time
  std::shared_ptr<Quotas> quotas;          ///< Null unless there are any

  /// The request's Host if that is well formed and may be believed, and otherwise the server's own.
  std::string_view authority_for(const Headers& headers) const;
  /// Whether clients reach that authority through TLS, which something in front of the server ends.
  bool is_secure(std::string_view authority) const;
  /// "http://127.0.0.1:8000" for "127.0.0.1:8000".
  std::string origin_of(std::string_view authority) const;
};

/// An http or https URL that has no path, in lower case and without its scheme's usual port.
std::optional<std::string> parse_origin(std::string_view url);

/// "127.0.0.1:8000" for "http://127.0.0.1:8000".
std::string authority_of(std::string_view url);

inline constexpr std::string_view world_id_prefix = "wld_";
inline constexpr std::size_t world_id_length = world_id_prefix.size() + 24;

inline constexpr std::string_view attached_id_prefix = "att_";

/// Whether the world only mirrors one that another server runs. A named world's id may start with its project and a
/// dot.
inline bool is_attached(std::string_view world_id) {
  return world_id.starts_with(attached_id_prefix) && world_id.find('.') == std::string_view::npos;
}

/// Random, with a signature by which `is_world_id` knows it.
std::string new_world_id(const Site& site);
bool is_world_id(const Site& site, std::string_view text);

/// What tells one served world from another.
struct Identity {
  std::string id;                  ///< Generated, or the name that the world was given
  Variables secrets;               ///< `Access::secret`, by service
  std::shared_ptr<Border> border;  ///< Null without a proxy
};

Identity make_identity(const Site& site, std::string id, const Blueprint& blueprint);

std::string issue_token(const Site& site, std::string_view world_id, const Service& service, Actor actor,
                        std::optional<Time> expires = {});

/// How the agent reaches a service through `authority`. The site, the service and `now` must outlive the result.
Access agent_access(const Site& site, std::string_view authority, const Identity& world, const Service& service,
                    const World& now);

/// The variables of all of a world's services, and the tokens that people have handed to the agent. Tokens that
/// expire are issued `now`.
Variables agent_environment(const Site& site, std::string_view authority, const Identity& world, const World& start,
                            const World& now);

}  // namespace sandlot::server
