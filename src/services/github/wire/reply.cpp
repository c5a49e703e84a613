#include <fmt/core.h>

#include <chrono>

#include "base/text.hpp"
#include "services/github/core/errors.hpp"
#include "services/github/core/permissions.hpp"
#include "services/github/wire/quota.hpp"
#include "services/github/wire/wire.hpp"
#include "value/json.hpp"

namespace sandlot::github {
namespace {

std::string joined(const Value& words, std::string_view separator) {
  std::vector<std::string> all;
  for (const Value& word : words.items()) all.push_back(word.string());
  return join(all, separator);
}

Refusal coded(Refusal refusal, std::string code) {
  refusal.code = std::move(code);
  return refusal;
}

Refusal bad_argument(const Refusal& given) {
  const Value& data = given.data;
  const std::string& name = given.detail;
  const bool is_missing = given.reason == Reason::missing_argument;
  if (data["place"] == "path") return not_found();
  if (data["place"] == "query") return validation_failed("", name, is_missing ? "missing" : "invalid");
  if (is_missing) return invalid_request(fmt::format("\"{}\" wasn't supplied.", name));
  const std::string found = data["found"].is_null() ? "nil" : abbreviate(to_json(data["found"]), 200);
  if (!data["choices"].is_null()) {
    return invalid_request(
        fmt::format("For 'properties/{}', {} is not a member of {}.", name, found, to_json(data["choices"])));
  }
  const std::string_view type = data["expected"].text();
  const char* article = is_listed(type, "array object integer") ? "an" : "a";
  return invalid_request(fmt::format("For 'properties/{}', {} is not {} {}.", name, found, article, type));
}

Refusal weak_token(const Value& data, Headers& headers) {
  if (data["is_classic"].is_true() && !data["is_integration"].is_true() && data["needed"].size() > 0) {
    const std::string_view scopes = classic_scopes_for(data["needed"].items().front().text());
    if (scopes.empty()) return coded(forbidden("You must authenticate via a GitHub App."), "missing_scope");
    headers.emplace_back("X-Accepted-OAuth-Scopes", replace_all(scopes, " ", ", "));
    return coded(not_found(), "missing_scope");
  }
  if (data["needed"].size() > 0) {
    headers.emplace_back("X-Accepted-GitHub-Permissions", replace_all(joined(data["needed"], "; "), ":", "="));
  }
  const char* holder = data["is_integration"].is_true() ? "integration" : "personal access token";
  return coded(forbidden(fmt::format("Resource not accessible by {}", holder)), "missing_scope");
}

Refusal over_limit(const Refusal& given, Headers& headers) {
  if (const Value quota = exhausted_quota(given.data); !quota.is_null()) {
    add_quota_headers(headers, quota);
    const std::int64_t id = quota["user_id"].integer();
    const std::string who = id == 0 ? "this address" : fmt::format("user ID {}", id);
    return coded(forbidden(fmt::format("API rate limit exceeded for {}.", who)), "rate_limited");
  }
  headers.emplace_back("Retry-After",
                       std::to_string(std::chrono::ceil<std::chrono::seconds>(given.retry_after).count()));
  return coded(forbidden("You have exceeded a secondary rate limit. Please wait a few minutes before you try again."),
               "rate_limited");
}

Refusal from_shared_rule(const Refusal& given) {
  if (given.code == rest::code::method_not_allowed) return not_found();
  if (given.code != rest::code::malformed_body) return given;
  return refusal(400, given.data["found"].is_null() ? "Problems parsing JSON" : "Body should be a JSON object");
}

Refusal in_own_terms(const Refusal& given, Headers& headers) {
  switch (given.reason) {
    case Reason::vendor:
      return from_shared_rule(given);
    case Reason::unknown_operation:
      return not_found();
    case Reason::body_too_large:
      return coded(refusal(413, "Payload Too Large"), "too_large");
    case Reason::no_credential:
      return refusal(401, "Requires authentication");
    case Reason::bad_credential:
    case Reason::expired_token:
      return coded(refusal(401, "Bad credentials"), "bad_credentials");
    case Reason::missing_scope:
      return weak_token(given.data, headers);
    case Reason::missing_argument:
    case Reason::invalid_argument:
      return bad_argument(given);
    case Reason::rate_limit:
      return over_limit(given, headers);
    case Reason::forbidden:
      return forbidden("Resource not accessible by personal access token");
    case Reason::server_error:
      return coded(refusal(500, "Server Error"), "server_error");
    case Reason::unsupported:
    case Reason::world_full:
    case Reason::internal_error:
      break;
  }
  const Value error = Value::object({{"code", given.code}, {"message", given.detail}});
  const Value members = Value::object({{"errors", Value::list({error})}});
  return coded(refusal(400, fmt::format("{}: {}", given.code, given.detail), members), given.code);
}

}  // namespace

Reply spell(const Refusal& refusal, const Operation* operation) {
  Reply reply;
  const Refusal own = in_own_terms(refusal, reply.headers);
  reply.status = own.status != 0 ? own.status : 422;
  reply.error = own.code;
  const std::string page = operation != nullptr ? "/" + replace_all(operation->name, "/", "#") : "";
  reply.body = Value::object({{"message", own.detail}})
                   .with(own.data["body"])
                   .with("documentation_url", "https://docs.github.com/rest" + page)
                   .with("status", std::to_string(reply.status));
  if (reply.status == 301) reply.headers.emplace_back("Location", reply.body["url"].text());
  add_quota_headers(reply.headers, refusal.data["quota"]);
  return reply;
}

void finish(const Call& call, const Actor& actor, Reply& reply) {
  Headers& headers = reply.headers;
  if (reply.status == 201 && reply.body["url"].is_string() && find_header(headers, "Location").empty()) {
    headers.emplace_back("Location", reply.body["url"].text());
  }
  if (call.actor && is_classic(actor)) headers.emplace_back("X-OAuth-Scopes", joined(actor.scopes, ", "));
  headers.emplace_back("X-GitHub-Media-Type", "github.v3; format=json");
  headers.emplace_back("X-GitHub-Api-Version-Selected", default_api_version);
}

}  // namespace sandlot::github
