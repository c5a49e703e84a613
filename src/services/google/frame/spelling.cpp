#include "services/google/frame/spelling.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <chrono>
#include <utility>

#include "base/text.hpp"
#include "services/common/objects.hpp"
#include "services/common/rest/api.hpp"
#include "services/google/core/errors.hpp"
#include "services/google/frame/vendor.hpp"
#include "value/json.hpp"

namespace sandlot::google {
namespace {

/// Calendar and Drive, whose own errors have no `status`.
bool is_classic(std::string_view api) { return api == "calendar" || api == "drive"; }

std::string_view status_name(const Refusal& refusal) {
  static constexpr auto names = std::to_array<std::pair<int, std::string_view>>({{401, "UNAUTHENTICATED"},
                                                                                 {403, "PERMISSION_DENIED"},
                                                                                 {404, "NOT_FOUND"},
                                                                                 {409, "ALREADY_EXISTS"},
                                                                                 {412, "FAILED_PRECONDITION"},
                                                                                 {416, "OUT_OF_RANGE"},
                                                                                 {429, "RESOURCE_EXHAUSTED"},
                                                                                 {500, "INTERNAL"},
                                                                                 {503, "UNAVAILABLE"}});
  if (refusal.code == "failedPrecondition") return "FAILED_PRECONDITION";
  if (refusal.code == "aborted") return "ABORTED";
  const auto* found = std::ranges::find(names, refusal.status, [](const auto& each) { return each.first; });
  return found != names.end() ? found->second : "INVALID_ARGUMENT";
}

/// For what Google's front end refuses before an API sees it. `brief` is the message in `errors`.
Refusal from_front_end(Refusal refusal, std::string_view brief, std::string_view info = {}) {
  refusal.data = refusal.data.with("brief", brief).with("info", only_if(!info.empty(), info));
  return refusal;
}

Refusal unauthenticated(std::string reason, std::string_view brief, std::string_view problem) {
  const std::string message = fmt::format(
      "{} Expected OAuth 2 access token, login cookie or other valid authentication credential. See "
      "https://developers.google.com/identity/sign-in/web/devconsole-project.",
      problem);
  return from_front_end(at(failure(401, std::move(reason), message), "Authorization", "header"), brief);
}

Refusal over_quota(std::string_view api) {
  if (api == "calendar") return failure(403, "rateLimitExceeded", "Rate Limit Exceeded", "usageLimits");
  if (api == "drive") return failure(403, "userRateLimitExceeded", "User rate limit exceeded.", "usageLimits");
  if (!is_modern(api)) return failure(429, "rateLimitExceeded", "User-rate limit exceeded.");
  const std::string message = fmt::format(
      "Quota exceeded for quota metric 'Requests' and limit 'Requests per minute per user' of service "
      "'{}.googleapis.com'.",
      api);
  return from_front_end(failure(429, "rateLimitExceeded", message), message, "RATE_LIMIT_EXCEEDED");
}

Refusal bad_value(const Refusal& refusal) {
  const Value& data = refusal.data;
  std::string message = fmt::format("Invalid value at '{}'", refusal.detail);
  if (data["choices"].is_list()) {
    message += ": it must be one of " + to_json(data["choices"]);
  } else if (data["expected"].is_string()) {
    message += fmt::format(" ({})", data["expected"].text());
  }
  return invalid(std::move(message), data["place"] == "body" ? "" : refusal.detail);
}

Refusal as_vendors(const Refusal& refusal) {
  if (refusal.code == rest::code::malformed_body) {
    return failure(400, "parseError", "Invalid JSON payload received. " + refusal.detail);
  }
  if (refusal.code == rest::code::wrong_media_type) {
    return failure(400, "parseError", "This API does not support parsing input of the type " + refusal.detail);
  }
  if (refusal.code == rest::code::method_not_allowed) return not_found("Not Found");
  Refusal own = refusal;
  if (own.status == 0) own.status = 400;
  return own;
}

/// Any refusal as one that `failure` made.
Refusal translate(const Refusal& refusal, std::string_view api) {
  switch (refusal.reason) {
    case Reason::vendor:
      return as_vendors(refusal);
    case Reason::unknown_operation:
      return not_found("Not Found");
    case Reason::body_too_large:
      return failure(413, "uploadTooLarge", "Request Entity Too Large");
    case Reason::no_credential:
      return unauthenticated("required", "Login Required.", "Request is missing required authentication credential.");
    case Reason::bad_credential:
    case Reason::expired_token:
      return unauthenticated("authError", "Invalid Credentials", "Request had invalid authentication credentials.");
    case Reason::missing_scope:
      return from_front_end(forbidden("Request had insufficient authentication scopes.", "insufficientPermissions"),
                            "Insufficient Permission", "ACCESS_TOKEN_SCOPE_INSUFFICIENT");
    case Reason::missing_argument:
      return at(failure(400, "required", "Required parameter: " + refusal.detail), refusal.detail);
    case Reason::invalid_argument:
      return bad_value(refusal);
    case Reason::rate_limit:
      return over_quota(api);
    case Reason::forbidden:
      return forbidden(is_modern(api) ? "The caller does not have permission" : "Forbidden");
    case Reason::server_error:
      return failure(500, api == "drive" ? "internalError" : "backendError",
                     is_classic(api) ? "Backend Error" : "Internal error encountered.");
    case Reason::unsupported:
    case Reason::world_full:
    case Reason::internal_error:
      break;
  }
  // Clients retry any 5xx.
  return from_front_end(failure(400, refusal.code, fmt::format("{}: {}", refusal.code, refusal.detail)), refusal.detail,
                        refusal.code);
}

Value error_body(const Refusal& error, std::string_view api) {
  const Value& data = error.data;
  const Value entry = compact({{"message", data["brief"].is_string() ? data["brief"] : Value(error.detail)},
                               {"domain", data["domain"].is_string() ? data["domain"] : Value("global")},
                               {"reason", error.code},
                               {"location", data["location"]},
                               {"locationType", data["locationType"]}});
  const Value info = Value::object(
      {{"@type", "type.googleapis.com/google.rpc.ErrorInfo"}, {"reason", data["info"]}, {"domain", "googleapis.com"}});
  return compact({{"code", error.status},
                  {"message", error.detail},
                  {"errors", only_if(!is_modern(api), Value::list({entry}))},
                  {"status", only_if(!is_classic(api) || data["brief"].is_string(), status_name(error))},
                  {"details", only_if(data["info"].is_string(), Value::list({info}))}});
}

/// As RFC 6749 has it.
Reply spell_for_oauth(const Refusal& refusal, const Operation& operation) {
  Refusal error = translate(refusal, "oauth2");
  if (refusal.reason == Reason::bad_credential || refusal.reason == Reason::expired_token) {
    error = failure(400, operation.name == "oauth2.token" ? "invalid_grant" : "invalid_token",
                    refusal.data.is_string() ? refusal.data.string() : "Token has been expired or revoked.");
  } else if (refusal.reason == Reason::no_credential || refusal.reason == Reason::missing_argument) {
    error = failure(400, "invalid_request", "Missing required parameter: " + refusal.detail);
  } else if (refusal.reason == Reason::server_error) {
    error.code = "internal_failure";
  }
  Reply reply = rest::reply(error.status, Value::object({{"error", error.code}, {"error_description", error.detail}}));
  reply.error = error.code;
  return reply;
}

}  // namespace

Reply spell(const Refusal& refusal, const Operation* operation) {
  const std::string_view api = operation != nullptr ? api_of(operation->name) : "";
  if (api == "oauth2" && operation->is_public) return spell_for_oauth(refusal, *operation);
  const Refusal error = translate(refusal, api);
  Reply reply = rest::reply(error.status, Value::object({{"error", error_body(error, api)}}));
  reply.error = error.code;
  const std::string challenge = R"(Bearer realm="https://accounts.google.com/")";
  if (error.status == 401) {
    reply.headers.emplace_back("WWW-Authenticate",
                               challenge + (error.code == "required" ? "" : R"(, error="invalid_token")"));
  } else if (refusal.reason == Reason::missing_scope) {
    reply.headers.emplace_back("WWW-Authenticate", challenge + R"(, error="insufficient_scope")");
  } else if (refusal.reason == Reason::rate_limit) {
    reply.headers.emplace_back("Retry-After",
                               std::to_string(std::chrono::ceil<std::chrono::seconds>(refusal.retry_after).count()));
  } else if (error.status == 416) {
    reply.headers.emplace_back("Content-Range", fmt::format("bytes */{}", error.data["size"].integer()));
  }
  return reply;
}

}  // namespace sandlot::google
