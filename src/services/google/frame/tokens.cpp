#include "services/google/frame/tokens.hpp"

#include <fmt/core.h>

#include <chrono>
#include <utility>

#include "base/text.hpp"
#include "services/common/rest/credentials.hpp"
#include "services/google/core/settings.hpp"
#include "services/google/frame/scopes.hpp"
#include "services/google/frame/service_account.hpp"
#include "services/google/frame/uploads.hpp"
#include "value/json.hpp"

// The grant of an issued token is "EXPIRY.NUMBER.SOURCE", so that it needs no record and outlasts a reset.

namespace sandlot::google {
namespace {

bool is_jwt(std::string_view credential) { return credential.starts_with("eyJ"); }

std::string_view sent_as(const WireRequest& request, std::string_view name) {
  return (request.body[name].is_string() ? request.body : request.query)[name].text();
}

/// What is revoked when this token is.
std::string family_of(const Actor& actor) {
  if (has_scope(actor, refresh_scope) || actor.grant.text().ends_with(refresh_scope)) {
    return fmt::format("{} {}", actor.handle, refresh_scope);
  }
  if (actor.grant.is_string()) return actor.grant.string();
  return fmt::format("{} {}", actor.handle, to_json(actor.scopes));
}

std::string_view find_credential(const WireRequest& request) {
  if (is_token_path(request.path)) {
    return sent_as(request, sent_as(request, "grant_type") == "refresh_token" ? "refresh_token" : "assertion");
  }
  if (request.path.ends_with("/revoke") && !sent_as(request, "token").empty()) return sent_as(request, "token");
  if (request.path.ends_with("/tokeninfo") && !sent_as(request, "access_token").empty()) {
    return sent_as(request, "access_token");
  }
  for (const std::string_view found :
       {rest::authorization(request, "Bearer"), rest::authorization(request, "OAuth"),
        request.query["access_token"].text(), request.query["oauth_token"].text(), token_in_upload_id(request)}) {
    if (!found.empty()) return found;
  }
  return {};
}

}  // namespace

const Collection& revocations() {
  static const Collection collection{.name = "google.revocations", .hidden = true};
  return collection;
}

bool is_token_path(std::string_view path) {
  return path.ends_with("/token") && is_listed(path, "/token /oauth2/v4/token /oauth2/v3/token /o/oauth2/token");
}

std::vector<std::string> credentials(const WireRequest& request) {
  const std::string_view credential = find_credential(request);
  if (credential.empty()) return {};
  if (!is_jwt(credential)) return {std::string(credential)};
  const auto assertion = read_assertion(credential);
  return {assertion ? assertion->token : std::string(credential)};
}

void read_scopes(const WireRequest& request, Call& call) {
  if (!call.actor || call.actor->scopes.is_null()) return;
  call.actor->scopes = short_scopes(call.actor->scopes);
  const std::string_view bearer = rest::authorization(request, "Bearer");
  if (!has_scope(*call.actor, key_scope) || is_token_path(request.path) || !is_jwt(bearer)) return;
  const auto assertion = read_assertion(bearer);
  // Only the token endpoint lets a service account act for someone.
  if (!assertion || assertion->claims["sub"] != assertion->claims["iss"]) return;
  const auto asked = split(assertion->claims["scope"].text(), ' ');
  call.actor->grant = key_scope;
  if (assertion->claims["scope"].is_string()) {
    call.actor->scopes = short_scopes(Value::list({asked.begin(), asked.end()}));
  } else if (assertion->claims["aud"].is_string()) {
    call.actor->scopes = {};
  }
}

std::string token_prefix(const Actor& actor) {
  if (actor.scopes.contains(key_scope)) return "";
  return actor.scopes.contains(refresh_scope) ? "1//" : "ya29.";
}

Value default_scopes(const World& world, std::string_view handle) {
  const Value chosen = handle == agent_handle ? world.find(settings(), "scopes") : Value();
  return chosen.is_null() ? full_scopes() : chosen;
}

void admit_token(const World& world, const Call& call, const Actor& actor) {
  const bool is_for_grants = has_scope(actor, refresh_scope) || has_scope(actor, key_scope);
  const bool is_self_signed = actor.grant == key_scope;
  if (is_for_grants && (is_self_signed || (call.name != "oauth2.token" && call.name != "oauth2.revoke"))) {
    throw Refusal(Reason::bad_credential, "this is no access token");
  }
  if (const Value allowed = world.find(settings(), "scopes"); is_self_signed && !allowed.is_null()) {
    for (const Value& scope : actor.scopes.items()) {
      if (!allowed.contains(scope)) throw Refusal(Reason::bad_credential, "the JWT has a scope that the agent lacks");
    }
  }
  if (const auto expiry = expiry_of(actor); expiry && *expiry <= world.now()) {
    throw Refusal(Reason::expired_token, "the access token has expired");
  }
  if (!world.records(revocations()).empty() && !world.find(revocations(), family_of(actor)).is_null()) {
    throw Refusal(Reason::bad_credential, "the token has been revoked");
  }
}

Actor issue_access(Context& context, std::string_view handle, const Value& scopes) {
  return {.handle = std::string(handle),
          .graded = context.actor.graded,
          .scopes = scopes,
          .grant = fmt::format("{}.{}.{}", unix_seconds(context.tx.now() + std::chrono::hours(1)),
                               context.tx.next("google.tokens"),
                               has_scope(context.actor, refresh_scope) ? refresh_scope : key_scope)};
}

std::optional<Time> expiry_of(const Actor& actor) {
  const std::string_view grant = actor.grant.text();
  const auto seconds = parse_decimal(grant.substr(0, grant.find('.')));
  if (!seconds) return {};
  return Time(std::chrono::seconds(*seconds));
}

void revoke(Transaction& tx, const Actor& actor) { tx.put(revocations(), family_of(actor), true); }

}  // namespace sandlot::google
