#include "server/site.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <functional>
#include <set>

#include "base/encoding.hpp"
#include "base/hash.hpp"
#include "base/text.hpp"
#include "net/form.hpp"
#include "server/mcp/access.hpp"
#include "server/proxy/border.hpp"
#include "server/proxy/kit.hpp"
#include "server/signing.hpp"
#include "server/stage.hpp"
#include "server/world_address.hpp"
#include "value/json.hpp"
#include "world/delegation.hpp"

namespace sandlot::server {
namespace {

constexpr std::size_t max_authority_bytes = 260;
constexpr std::size_t id_random_bytes = 8;
constexpr std::size_t id_signature_bytes = 4;
constexpr std::size_t access_secret_bytes = 16;
static_assert(world_id_length == world_id_prefix.size() + 2 * (id_random_bytes + id_signature_bytes));

/// "host", "host:port" or "[v6]:port". Nothing in it needs escaping in JSON, a header or a URL.
bool is_authority(std::string_view text) {
  if (text.empty() || text.size() > max_authority_bytes) return false;
  const std::size_t host_end =
      text.starts_with('[')
          ? text.find_first_not_of("0123456789abcdefABCDEF:.", 1)
          : text.find_first_not_of("0123456789.abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ-_");
  std::string_view rest = text.substr(std::min(host_end, text.size()));
  if (text.starts_with('[')) {
    if (!rest.starts_with(']')) return false;
    rest.remove_prefix(1);
  }
  return rest.empty() || (host_end > 0 && rest.size() > 1 && rest.front() == ':' &&
                          rest.find_first_not_of("0123456789", 1) == std::string_view::npos);
}

/// The message has a space in it and no token does, so the result never signs a token.
std::string derive(std::string_view secret, std::string_view purpose, std::string_view subject, std::size_t bytes) {
  return to_hex(hmac_sha256(secret, fmt::format("{} {}", purpose, subject)).substr(0, bytes));
}

std::string sign_world_id(std::string_view secret, std::string_view random) {
  return fmt::format("{}{}{}", world_id_prefix, random, derive(secret, "id", random, id_signature_bytes));
}

/// Null unless this is a generated id, and the site still has the secret that signed it.
const std::string* signer_of(const Site& site, std::string_view id) {
  if (id.size() != world_id_length) return nullptr;
  const auto signed_it = [&](const std::string& secret) {
    return id == sign_world_id(secret, id.substr(world_id_prefix.size(), 2 * id_random_bytes));
  };
  if (signed_it(site.secret)) return &site.secret;
  const auto other = std::ranges::find_if(site.other_secrets, signed_it);
  return other != site.other_secrets.end() ? &*other : nullptr;
}

/// The one from which a world's own secrets derive. It stays the same while the site's are rotated.
const std::string& founding_secret(const Site& site, std::string_view id) {
  if (const std::string* signer = signer_of(site, id)) return *signer;
  return site.oldest_secret.empty() ? site.secret : site.oldest_secret;
}

}  // namespace

std::vector<Redaction> redactions_for(const Variables& secrets) {
  std::vector<Redaction> redactions;
  for (const auto& [name, secret] : secrets) {
    if (secret.size() < min_secret_bytes) continue;
    const std::string quoted = to_json(secret);
    const std::string escaped = quoted.substr(1, quoted.size() - 2);
    for (const std::string& spelling :
         std::set{secret, escaped, replace_all(escaped, "/", "\\/"), net::percent_encode(secret)}) {
      redactions.push_back({spelling, secret_placeholder(name)});
    }
  }
  std::ranges::stable_sort(redactions, std::greater(), [](const Redaction& each) { return each.secret.size(); });
  return redactions;
}

std::string_view Site::authority_for(const Headers& headers) const {
  if (!public_url.empty()) return authorities.front();
  const std::string_view host = find_header(headers, "Host");
  const bool believed =
      std::ranges::find(authorities, host) != authorities.end() || (has_other_names && is_authority(host));
  return believed ? host : authorities.front();
}

bool Site::is_secure(std::string_view authority) const {
  return public_url.starts_with("https:") && authority == authorities.front();
}

std::string Site::origin_of(std::string_view authority) const {
  return std::string(is_secure(authority) ? "https://" : "http://").append(authority);
}

std::optional<std::string> parse_origin(std::string_view url) {
  std::string origin = to_lower(url.substr(0, url.size() - (url.ends_with('/') ? 1 : 0)));
  const bool is_secure = origin.starts_with("https://");
  if (!is_secure && !origin.starts_with("http://")) return {};
  if (!is_authority(std::string_view(origin).substr(origin.find('/') + 2))) return {};
  if (origin.ends_with(is_secure ? ":443" : ":80")) origin.erase(origin.rfind(':'));
  return origin;
}

std::string authority_of(std::string_view url) { return std::string(url.substr(url.rfind('/') + 1)); }

std::string new_world_id(const Site& site) { return sign_world_id(site.secret, to_hex(random_bytes(id_random_bytes))); }

bool is_world_id(const Site& site, std::string_view text) { return signer_of(site, text) != nullptr; }

Identity make_identity(const Site& site, std::string id, const Blueprint& blueprint) {
  const std::string& secret = founding_secret(site, id);
  Identity identity{std::move(id)};
  for (const auto& service : blueprint.services) {
    identity.secrets[service->name] = derive(secret, "secret", identity.id + " " + service->name, access_secret_bytes);
  }
  if (site.is_shared) identity.secrets[pass_secret] = derive(secret, "pass", identity.id, access_secret_bytes);
  if (site.proxy) {
    identity.secrets[proxy_secret] = derive(secret, "proxy", identity.id, access_secret_bytes);
    identity.border = std::make_shared<Border>();
    identity.border->allow(site.proxy->allowed);
  }
  return identity;
}

std::string issue_token(const Site& site, std::string_view world_id, const Service& service, Actor actor,
                        std::optional<Time> expires) {
  const std::string prefix = service.token_prefix(actor);
  return sign_token(site, {std::string(world_id), service.name, std::move(actor)}, prefix, expires);
}

Access agent_access(const Site& site, std::string_view authority, const Identity& world, const Service& service,
                    const World& now) {
  return {.root_url = fmt::format("{}/w/{}/{}", site.origin_of(authority), address_segment(world), service.name),
          .token =
              [&site, &service, &now, id = world.id](const Value& scopes) {
                const Actor agent{std::string(agent_handle), true, scopes};
                return issue_token(site, id, service,
                                   service.token_actor ? service.token_actor(now, agent).value_or(agent) : agent);
              },
          .secret = world.secrets.at(service.name),
          .world = &now,
          .has_proxy = site.proxy != nullptr};
}

Variables agent_environment(const Site& site, std::string_view authority, const Identity& world, const World& start,
                            const World& now) {
  const Blueprint& blueprint = start.blueprint();
  const Claims over_mcp{world.id, std::string(mcp::endpoint_name), {std::string(agent_handle), true}};
  const std::string base_url = fmt::format("{}/w/{}", site.origin_of(authority), address_segment(world));
  Variables variables{{mcp::url_variable, fmt::format("{}/{}", base_url, mcp::endpoint_name)},
                      {mcp::token_variable, sign_token(site, over_mcp, "")}};
  for (const auto& service : blueprint.services) {
    variables.merge(service->environment(agent_access(site, authority, world, *service, now)));
  }
  for (const auto& [service, variable, actor] : delegations(start)) {
    variables[variable] = issue_token(site, world.id, *blueprint.find_service(service), actor);
  }
  if (site.proxy) variables.merge(proxy_variables(*site.proxy, authority, world));
  const Value provided = provided_variables(start);
  for (const auto& [variable, text] : provided.members()) {
    variables[variable.string()] = replace_all(text.text(), base_url_placeholder, base_url);
  }
  return variables;
}

}  // namespace sandlot::server
