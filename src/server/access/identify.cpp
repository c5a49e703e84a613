#include "server/access/identify.hpp"

#include <fmt/core.h>

#include "base/authorization.hpp"
#include "base/hash.hpp"
#include "base/headers.hpp"
#include "base/unavailable.hpp"
#include "history/keys.hpp"
#include "server/problem.hpp"

namespace sandlot::server {
namespace {

constexpr std::string_view project_header = "Sandlot-Project";
constexpr std::string_view own_page_header = "X-Sandlot-Request";
constexpr std::string_view cookie_prefix = "sandlot_session";
constexpr std::string_view owner_mark = "o";
constexpr std::string_view key_mark = "k";
constexpr std::size_t session_bytes = 24;
constexpr std::size_t max_cookies_tried = 4;
constexpr std::chrono::seconds session_lifetime = std::chrono::days{7};

[[noreturn]] void refuse_stranger(std::string message, std::string hint) {
  Problem problem(401, std::move(message), std::move(hint));
  problem.headers.emplace_back("WWW-Authenticate", "Bearer");
  throw std::move(problem);
}

Caller caller_of(KeyHolder holder, std::string_view session = {}) {
  const bool owns_server = holder.key_id.empty();
  return {std::move(holder.project),  holder.role, std::move(holder.key_id),
          std::move(holder.key_name), owns_server, std::string(session)};
}

Caller by_key(const Estate& estate, std::string_view admin_key, std::string_view key) {
  // Hashing first keeps the key's length secret too.
  if (secrets_equal(sha256(key), sha256(admin_key))) return caller_of({std::string(default_project), Role::admin});
  if (auto holder = KeyStore(estate.database(default_project)).holder_of(key)) return caller_of(std::move(*holder));
  if (key.find(token_marker) != std::string_view::npos)
    refuse_stranger("a world's token does not open the control API", "send a key: see `sandlot keys --help`");
  refuse_stranger("this is not a key of this server, or it has been revoked",
                  "an admin can make one with `sandlot keys create`");
}

/// The server's own key is not stored, so its sessions are hashed with it, and end when it changes.
std::string session_hash(std::string_view secret, std::string_view admin_key) {
  return to_hex(secret.starts_with(owner_mark) ? hmac_sha256(admin_key, secret) : sha256(secret));
}

/// A browser keeps one set of cookies for all ports of a host, so each port has a name of its own.
std::string cookie_name(std::string_view authority) {
  const std::size_t colon = authority.rfind(':');
  const bool has_port = colon != std::string_view::npos && !authority.ends_with(']');
  return has_port ? fmt::format("{}_{}", cookie_prefix, authority.substr(colon + 1)) : std::string(cookie_prefix);
}

/// That of this port comes first. Another's may be a replica's.
std::vector<std::string_view> session_secrets(const Headers& headers, std::string_view own_name) {
  std::vector<std::string_view> secrets;
  for (const std::string_view piece : split(find_header(headers, "Cookie"), ';')) {
    const std::string_view cookie = trim(piece);
    const std::size_t mark = cookie.find('=');
    if (mark == std::string_view::npos || !cookie.starts_with(cookie_prefix)) continue;
    secrets.insert(cookie.substr(0, mark) == own_name ? secrets.begin() : secrets.end(), cookie.substr(mark + 1));
  }
  if (secrets.size() > max_cookies_tried) secrets.resize(max_cookies_tried);
  return secrets;
}

/// SameSite lets a page on another port, or of a sibling domain, send the cookie. Such a page cannot add a header, as
/// we never answer a browser's preflight with leave to, and it cannot change what the browser says of it.
bool is_from_own_page(const net::Request& request) {
  const std::string_view site = find_header(request.headers, "Sec-Fetch-Site");
  if (!site.empty() && site != "same-origin" && site != "none") return false;
  return !find_header(request.headers, own_page_header).empty() || (!site.empty() && request.method == "GET");
}

Caller by_cookie(const Estate& estate, std::string_view admin_key, const net::Request& request) {
  const auto secrets = session_secrets(request.headers, cookie_name(estate.site().authority_for(request.headers)));
  if (secrets.empty()) {
    refuse_stranger("the control API needs a key",
                    "send one, such as the `token` that `sandlot serve` printed, as `Authorization: Bearer KEY`");
  }
  if (!is_from_own_page(request)) {
    throw Problem(403, "a session's cookie counts only in requests from the server's own pages",
                  fmt::format("those send `{}: 1`", own_page_header));
  }
  const SessionStore sessions(estate.database(default_project));
  for (const std::string_view secret : secrets) {
    if (auto holder = sessions.holder_of(session_hash(secret, admin_key), wall_clock()))
      return caller_of(std::move(*holder), secret);
  }
  refuse_stranger("this session has ended", "sign in again");
}

Caller by_credential(const Estate& estate, std::string_view admin_key, const net::Request& request) {
  const auto key = after_scheme(find_header(request.headers, "Authorization"), "Bearer");
  try {
    return key ? by_key(estate, admin_key, *key) : by_cookie(estate, admin_key, request);
  } catch (const Unavailable&) {
    // The cause names the database's address, which is no business of a stranger's.
    throw Unavailable("the database that holds the keys cannot be reached");
  }
}

/// The path keeps it from the emulated services, which would journal it.
std::string set_cookie(const ControlRequest& request, std::string_view secret, std::chrono::seconds lifetime) {
  return fmt::format("{}={}; Path={}; Max-Age={}; HttpOnly; SameSite=Strict{}", cookie_name(request.authority), secret,
                     control_root, lifetime.count(),
                     request.estate.site().is_secure(request.authority) ? "; Secure" : "");
}

}  // namespace

Caller identify(const Estate& estate, std::string_view admin_key, const net::Request& request) {
  Caller caller = by_credential(estate, admin_key, request);
  const std::string_view named = find_header(request.headers, project_header);
  if (named.empty() || named == caller.project) return caller;
  if (!caller.owns_server) {
    throw Problem(403, fmt::format("this key belongs to the project \"{}\", and can act in no other", caller.project),
                  "only the server's own key may name a project");
  }
  caller.project = parse_project_name(Node(named, std::string(project_header)));
  return caller;
}

std::string open_session(const ControlRequest& request) {
  const Caller& caller = request.caller;
  if (!caller.session.empty())
    refuse_stranger("a session cannot open another", "send a key as `Authorization: Bearer KEY`");
  const std::string secret =
      std::string(caller.owns_server ? owner_mark : key_mark) + to_hex(random_bytes(session_bytes));
  SessionStore(request.estate.database(caller.project))
      .open(session_hash(secret, request.admin_key), {caller.project, caller.role, caller.key_id}, wall_clock(),
            session_lifetime);
  return set_cookie(request, secret, session_lifetime);
}

std::string close_session(const ControlRequest& request) {
  if (const std::string& secret = request.caller.session; !secret.empty())
    SessionStore(request.estate.database(default_project)).close(session_hash(secret, request.admin_key));
  return set_cookie(request, "", std::chrono::seconds::zero());
}

}  // namespace sandlot::server
