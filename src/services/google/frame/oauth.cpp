#include "services/google/frame/oauth.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <utility>

#include "base/percent.hpp"
#include "base/text.hpp"
#include "services/common/objects.hpp"
#include "services/common/rest/credentials.hpp"
#include "services/google/core/accounts.hpp"
#include "services/google/core/errors.hpp"
#include "services/google/core/settings.hpp"
#include "services/google/frame/scopes.hpp"
#include "services/google/frame/service_account.hpp"
#include "services/google/frame/tokens.hpp"
#include "world/token.hpp"

namespace sandlot::google {
namespace {

using namespace rest::input;

constexpr std::string_view jwt_grant = "urn:ietf:params:oauth:grant-type:jwt-bearer";
/// What the server puts in place of `Access::secret`.
constexpr std::string_view own_secret = "sandlot-secret-google";
constexpr int token_seconds = 3599;

Refusal invalid_grant(std::string why) { return failure(400, "invalid_grant", std::move(why)); }

Refusal missing(std::string_view name) { return Refusal(Reason::missing_argument, std::string(name)); }

/// The claims that say what is asked for. The JWT itself differs from run to run, so it stays out of the journal.
Value read_jwt_grant(const WireRequest& request, const Value& sent) {
  if (!sent["assertion"].is_string()) throw missing("assertion");
  const auto assertion = read_assertion(sent["assertion"].text());
  if (!assertion) throw invalid_grant(assertion.error().message);
  const Value& claims = assertion->claims;
  if (!claims["aud"].text().ends_with("/token")) throw invalid_grant("Invalid JWT: Failed audience check.");
  if (!claims["target_audience"].is_null()) throw unsupported("Google's ID tokens");
  const bool is_delegated = claims["sub"].is_string() && claims["sub"] != claims["iss"];
  return compact({{"scope", request.scrub(claims["scope"].string())},
                  {"sub", only_if(is_delegated, request.scrub(claims["sub"].string()))}});
}

void check_client(const WireRequest& request, const Value& sent) {
  const auto login = rest::basic_login(request);
  const std::string id = login ? percent_decode(login->user) : sent["client_id"].string();
  const std::string secret = login ? request.scrub(login->password) : sent["client_secret"].string();
  if (id.empty()) throw failure(400, "invalid_request", "Could not determine client ID from request.");
  if (id != client_id) throw failure(401, "invalid_client", "The OAuth client was not found.");
  if (secret != own_secret) throw failure(401, "invalid_client", "Unauthorized");
}

void read_grant(const WireRequest& request, Call& call) {
  const Value sent = request.query.with(request.body.is_object() ? request.body : Value::object());
  const Value& type = sent["grant_type"];
  call.args = compact({{"grant_type", type}, {"scope", sent["scope"]}});
  if (type == jwt_grant) {
    call.args = call.args.with(read_jwt_grant(request, sent));
  } else if (type == "refresh_token") {
    if (sent["refresh_token"].text().empty()) throw missing("refresh_token");
    if (call.actor) check_client(request, sent);
  } else if (type == "authorization_code" || type.text().starts_with("urn:ietf:params:oauth:grant-type:")) {
    throw unsupported("Google's grant " + abbreviate(type.text(), 100));
  } else {
    throw failure(400, "unsupported_grant_type", "Invalid grant_type: " + abbreviate(type.text(), 100));
  }
}

/// For an endpoint whose only argument is the credential.
void read_nothing(const WireRequest& request, Call& call) {
  call.args = Value::object();
  if (request.query["id_token"].is_string()) throw unsupported("Google's ID tokens");
}

/// By short name. Only the names that Google has will do.
Value asked_scopes(const Context& context) {
  std::vector<Value> scopes;
  for (const std::string_view word : split(context.args["scope"].text(), ' ')) {
    if (word.empty()) continue;
    const std::string scope = short_scope(word);
    const bool is_spelt_out = scope != word || word == "openid";
    if (!is_spelt_out || !std::ranges::binary_search(known_scopes(), scope)) {
      throw failure(400, "invalid_scope", "Some requested scopes were invalid: " + abbreviate(word, 200));
    }
    if (std::ranges::find(scopes, Value(scope)) == scopes.end()) scopes.emplace_back(scope);
  }
  return Value::list(std::move(scopes));
}

bool are_allowed(const Context& context, const Value& scopes) {
  const Value allowed = context.tx.find(settings(), "scopes");
  return allowed.is_null() || context.actor.handle != agent_handle ||
         std::ranges::all_of(scopes.items(), [&](const Value& scope) { return allowed.contains(scope); });
}

Refusal unauthorized_client() {
  return failure(401, "unauthorized_client",
                 "Client is unauthorized to retrieve access tokens using this method, or client not authorized for any "
                 "of the scopes requested.");
}

/// Whom a service account acts as.
std::string subject_of(const Context& context) {
  const World& world = context.tx.world();
  const std::string_view email = context.args["sub"].text();
  if (email.empty()) return context.actor.handle;
  const auto account = email.find('@') != std::string_view::npos ? find_account(world, email) : std::nullopt;
  if (!account) throw invalid_grant("Invalid email or User ID");
  if (account->handle == caller(context).handle) return context.actor.handle;
  if (is_external(world, email) || world.find(settings(), "delegation") == false) throw unauthorized_client();
  return account->handle;
}

Reply token(Context& context) {
  const bool is_refresh = context.args["grant_type"] == "refresh_token";
  if (!has_scope(context.actor, is_refresh ? refresh_scope : key_scope)) throw invalid_grant("Bad Request");
  Value scopes = asked_scopes(context);
  if (!are_allowed(context, scopes)) {
    throw is_refresh ? failure(400, "invalid_scope", "Bad Request") : unauthorized_client();
  }
  if (scopes.size() == 0) {
    if (!is_refresh) throw failure(400, "invalid_scope", "Invalid OAuth scope or ID token audience provided.");
    scopes = default_scopes(context.tx.world(), context.actor.handle);
  }
  Reply reply = compact({{"access_token", issued_token(0)},
                         {"expires_in", token_seconds},
                         {"scope", only_if(is_refresh, scope_text(scopes))},
                         {"token_type", "Bearer"}});
  reply.issued = {issue_access(context, is_refresh ? context.actor.handle : subject_of(context), scopes)};
  return reply;
}

Reply revoke_token(Context& context) {
  if (context.actor.handle.empty()) throw missing("token");
  if (has_scope(context.actor, key_scope)) throw failure(400, "invalid_token", "Token is not revocable");
  revoke(context.tx, context.actor);
  return Value::object();
}

Reply token_info(Context& context) {
  if (context.actor.handle.empty()) throw missing("access_token");
  const Account account = caller(context);
  const std::int64_t now = unix_seconds(context.tx.now());
  const auto expiry = expiry_of(context.actor);
  const std::int64_t end = expiry ? unix_seconds(*expiry) : now + token_seconds;
  const bool shows_email = has_scope(context.actor, "userinfo.email");
  return compact({{"azp", client_id},
                  {"aud", client_id},
                  {"sub", only_if(shows_email || has_scope(context.actor, "openid"), account.id)},
                  {"scope", scope_text(context.actor.scopes)},
                  {"exp", std::to_string(end)},
                  {"expires_in", std::to_string(end - now)},
                  {"email", only_if(shows_email, account.email)},
                  {"email_verified", only_if(shows_email, "true")},
                  {"access_type", "offline"}});
}

/// OpenID Connect and Google's older endpoint differ in two names.
Value describe_user(const Context& context, const char* id_name, const char* verified_name) {
  const Account account = caller(context);
  const bool has_email = has_scope(context.actor, "userinfo.email");
  const bool has_profile = has_scope(context.actor, "userinfo.profile");
  const std::size_t space = account.name.rfind(' ');
  const World& world = context.tx.world();
  return compact({{id_name, account.id},
                  {"email", only_if(has_email, account.email)},
                  {verified_name, only_if(has_email, true)},
                  {"name", only_if(has_profile, account.name)},
                  {"given_name", only_if(has_profile, account.name.substr(0, space))},
                  {"family_name", only_if(has_profile && space != std::string::npos, account.name.substr(space + 1))},
                  {"hd", only_if(!is_external(world, account.email), domain_of(world))}});
}

Reply user_info(Context& context) { return describe_user(context, "id", "verified_email"); }

Reply openid_user_info(Context& context) { return describe_user(context, "sub", "email_verified"); }

}  // namespace

void rewrite_oauth_path(std::vector<std::string>& segments, Value&) {
  if (segments.size() < 3 || !is_listed(segments[0], "oauth2 o userinfo")) return;
  const std::string path = join(segments, "/");
  if (is_token_path("/" + path) || is_listed(path, "o/oauth2/revoke oauth2/v3/tokeninfo")) {
    segments.erase(segments.begin(), segments.end() - 1);
  } else if (path == "oauth2/v3/userinfo") {
    segments = {"v1", "userinfo"};
  } else if (path == "oauth2/v1/userinfo" || path == "userinfo/v2/me") {
    segments = {"oauth2", "v2", "userinfo"};
  }
}

Part oauth_part() {
  const std::vector<std::string> identity{"openid", "userinfo.email", "userinfo.profile"};
  Endpoints endpoints{
      {.name = "oauth2.token",
       .route = "POST /token",
       .summary = "Gives an access token for a refresh token, or for a service account's JWT.",
       .body = {text("grant_type"), text("scope"), text("sub")},
       .gaps = "No consent page, authorization codes or ID tokens",
       .is_public = true,
       .only_reads = true,
       .read_body = read_grant,
       .handle = token},
      {.name = "oauth2.revoke",
       .route = "POST /revoke",
       .summary = "Ends an access token or a refresh token.",
       .is_public = true,
       .destroys = true,
       .read_body = read_nothing,
       .handle = revoke_token},
      {.name = "oauth2.tokeninfo",
       .route = "GET /tokeninfo",
       .summary = "Tells an access token's scopes and expiry.",
       .is_public = true,
       .read_body = read_nothing,
       .handle = token_info},
      {.name = "oauth2.userinfo.get",
       .route = "GET /oauth2/v2/userinfo",
       .summary = "Tells whose account the token opens.",
       .scopes = identity,
       .handle = user_info},
      {.name = "oauth2.openid.userinfo",
       .route = "GET /v1/userinfo",
       .summary = "Tells whose account the token opens, as OpenID Connect does.",
       .scopes = identity,
       .handle = openid_user_info},
  };
  for (rest::Endpoint& endpoint : endpoints) endpoint.is_auxiliary = true;
  return {.name = "oauth2", .collections = {&revocations()}, .endpoints = std::move(endpoints)};
}

}  // namespace sandlot::google
