#include <fmt/core.h>

#include <algorithm>
#include <utility>

#include "base/encoding.hpp"
#include "base/hash.hpp"
#include "base/text.hpp"
#include "services/github/apps/apps.hpp"
#include "services/github/core/credential.hpp"
#include "services/github/core/errors.hpp"
#include "services/github/core/permissions.hpp"
#include "services/github/core/repositories.hpp"
#include "services/github/core/texts.hpp"
#include "services/github/wire/quota.hpp"
#include "services/github/wire/wire.hpp"
#include "value/json.hpp"
#include "world/circumstances.hpp"

namespace sandlot::github {
namespace {

bool is_in_repository(const Operation& operation) { return operation.route.starts_with("/repos/{owner}/{repo}"); }

bool is_integration(const Context& context) {
  const Credential credential = credential_of(context.tx.world(), context.actor);
  return credential == Credential::installation || credential == Credential::actions;
}

void authorize(const Context& context, const Operation& operation, const std::vector<std::string>& permissions) {
  const bool is_for_app = std::ranges::find(permissions, app_scope) != permissions.end();
  if (is_for_app != has_scope(context.actor, app_scope)) {
    throw refusal(401, is_for_app ? "A JSON web token could not be decoded" : "Bad credentials");
  }
  if (is_for_app) return;
  if (is_in_repository(operation) && find_repo(context)["is_public"].is_true() && operation.method == "GET") return;
  const bool is_about_caller =
      operation.route == "/user" || (operation.route.starts_with("/user/") && operation.name != "users/get-by-id");
  if (is_about_caller && is_integration(context)) throw Refusal(Reason::missing_scope, "an app's token has no user");
  require_permission(context.actor, permissions);
}

bool matches(std::string_view if_none_match, std::string_view tag) {
  return std::ranges::any_of(split(if_none_match, ','), [&](std::string_view candidate) {
    candidate = trim(candidate);
    return candidate == "*" || candidate.substr(candidate.starts_with("W/") ? 2 : 0) == tag;
  });
}

/// Turns the reply into a 304 if the caller has it already.
void add_etag(const Context& context, Reply& reply) {
  if (!reply.text) reply.text = to_json(reply.body);
  Sha256 hash;
  hash.update(*reply.text);
  hash.update(find_header(reply.headers, "Link"));
  const std::string tag = fmt::format("\"{}\"", to_hex(hash.finish()));
  if (matches(context.notes["headers"]["if-none-match"].text(), tag)) reply = rest::no_content(304);
  reply.headers.emplace_back("ETag", "W/" + tag);
}

Value current_quota(const Context& context, const Operation& operation) {
  return quota_of(context.tx.world(), context.actor, resource_of(operation));
}

}  // namespace

void guard(Operation& operation) {
  if (is_in_repository(operation) && operation.method == "GET") operation.is_public = true;
  const Operation outline{.name = operation.name, .method = operation.method, .route = operation.route};
  operation.handle = [outline, permissions = std::exchange(operation.scopes, {}),
                      handle = std::move(operation.handle)](Context& context) {
    try {
      authorize(context, outline, permissions);
      Reply reply = handle(context);
      note_texts(context.tx);
      const bool is_http = context.notes["http"].is_true();
      if (is_http && outline.method == "GET" && reply.status == 200) add_etag(context, reply);
      const bool is_free = reply.status == 304 && !context.actor.handle.empty();
      if ((is_http || context.actor.graded) && !is_free) count_call(context.tx, outline, context.actor);
      add_quota_headers(reply.headers, current_quota(context, outline));
      return reply;
    } catch (Refusal& refused) {
      refused.data = Value::object({{"quota", current_quota(context, outline)},
                                    {"is_integration", is_integration(context)},
                                    {"is_classic", is_classic(context.actor)}})
                         .with(refused.data);
      throw;
    }
  };
}

void admit(const World& world, const Call& call, const Actor& actor) {
  if (const Value& jwt = call.notes[credential_note]; jwt.is_string()) require_app_jwt(world, jwt.text());
  if (actor.grant.is_null()) return;
  const Value grant = grant_of(world, actor);
  if (grant.is_null() || grant["revoked"].is_true()) throw Refusal(Reason::bad_credential, "the token was revoked");
  if (parse_time(grant["expires_at"].text()) <= world.now())
    throw Refusal(Reason::expired_token, "the token has expired");
}

}  // namespace sandlot::github
