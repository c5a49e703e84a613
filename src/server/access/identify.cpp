#include "server/access/identify.hpp"

#include "base/authorization.hpp"
#include "base/hash.hpp"
#include "base/headers.hpp"
#include "server/problem.hpp"

namespace sandlot::server {

Caller identify(std::string_view admin_key, const net::Request& request) {
  const auto key = after_scheme(find_header(request.headers, "Authorization"), "Bearer");
  // Hashing first keeps the key's length secret too.
  if (key && secrets_equal(sha256(*key), sha256(admin_key)))
    return {.project = "default", .role = Role::admin, .owns_server = true};
  Problem problem(401, key ? "this is not the server's admin key" : "the control API needs the admin key",
                  "send the `token` that `sandlot serve` printed as `Authorization: Bearer KEY`");
  problem.headers.emplace_back("WWW-Authenticate", "Bearer");
  throw std::move(problem);
}

}  // namespace sandlot::server
