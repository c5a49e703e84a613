#include <string>

#include "base/encoding.hpp"
#include "base/rsa.hpp"
#include "base/text.hpp"
#include "services/github/apps/apps.hpp"
#include "services/github/core/credential.hpp"
#include "services/github/core/errors.hpp"
#include "value/json.hpp"

namespace sandlot::github {
namespace {

Value decoded(std::string_view part) { return parse_json(from_base64(part).value_or("")).value_or(Value()); }

}  // namespace

void require_app_jwt(const World& world, std::string_view jwt) {
  const Value own = app(world);
  const auto parts = split(jwt, '.');
  if (parts.size() != 3 || decoded(parts[0])["alg"] != "RS256" ||
      !verify_rsa_sha256(own["public_key"].text(), jwt.substr(0, jwt.rfind('.')), from_base64(parts[2]).value_or(""))) {
    Refusal refused = refusal(401, "A JSON web token could not be decoded");
    if (own["public_key"].is_null())
      refused.detail = "the world has no `github.app.public_key` to check a JSON web token with";
    throw refused;
  }
  const Value claims = decoded(parts[1]);
  const Value& issuer = claims["iss"];
  if (issuer != own["id"] && issuer != std::to_string(own["id"].integer()) &&
      issuer != show_app(world, {})["client_id"]) {
    throw refusal(401, "'Issuer' claim ('iss') must be the app's id or client id");
  }
  if (!claims["iat"].is_integer()) {
    throw refusal(401,
                  "'Issued at' claim ('iat') must be an Integer representing the time that the assertion was issued");
  }
  // Clients read the real clock, which the world does not follow, so only the token's span can be judged: ten minutes,
  // and the minute by which GitHub advises to backdate it.
  const double span = claims["exp"].number() - claims["iat"].number();
  if (span <= 0) {
    throw refusal(401,
                  "'Expiration time' claim ('exp') must be a numeric value representing the future time at which the "
                  "assertion expires");
  }
  if (span > 660) throw refusal(401, "'Expiration time' claim ('exp') is too far in the future");
}

}  // namespace sandlot::github
