#include "services/zendesk/errors.hpp"

#include <fmt/core.h>

#include <chrono>
#include <utility>

#include "services/common/objects.hpp"
#include "services/common/rest/api.hpp"
#include "value/json.hpp"

namespace sandlot::zendesk {
namespace {

constexpr const char* invalid_attribute_code = "InvalidAttribute";

Reply error_reply(int status, std::string_view code, Value body) {
  Reply reply = rest::reply(status, std::move(body));
  reply.error = code;
  return reply;
}

Reply described(int status, std::string_view code, std::string_view description) {
  return error_reply(status, code, Value::object({{"error", code}, {"description", description}}));
}

Reply titled(int status, std::string_view code, std::string_view title, std::string_view message) {
  return error_reply(status, code, Value::object({{"error", Value::object({{"title", title}, {"message", message}})}}));
}

Reply spell_vendors(const Refusal& refusal) {
  if (refusal.code == rest::code::malformed_body) {
    return error_reply(422, "UnprocessableEntity",
                       Value::object({{"error", "Unprocessable Entity"}, {"message", "Server could not parse JSON"}}));
  }
  if (refusal.code == rest::code::wrong_media_type) {
    return described(415, "UnsupportedMediaType", "The Content-Type header must be application/json");
  }
  if (refusal.code == rest::code::method_not_allowed) return described(404, "InvalidEndpoint", "Not found");
  if (refusal.code == invalid_attribute_code) return titled(400, refusal.code, "Invalid attribute", refusal.detail);
  if (refusal.data.is_null()) return described(refusal.status, refusal.code, refusal.detail);
  return error_reply(
      refusal.status, refusal.code,
      Value::object({{"error", refusal.code}, {"description", "Record validation errors"}, {"details", refusal.data}}));
}

std::string expectation(const Value& data) {
  if (data["choices"].is_list()) return "one of " + to_json(data["choices"]);
  return fmt::format("a valid {}", data["expected"].is_string() ? data["expected"].text() : "value");
}

Reply too_many_requests(const Refusal& refusal) {
  Reply reply = described(429, "APIRateLimitExceeded", "Number of allowed API requests per minute exceeded");
  const std::string seconds = std::to_string(std::chrono::ceil<std::chrono::seconds>(refusal.retry_after).count());
  reply.headers = {{"Retry-After", seconds},
                   {"X-Rate-Limit-Remaining", "0"},
                   {"ratelimit-remaining", "0"},
                   {"ratelimit-reset", seconds}};
  return reply;
}

}  // namespace

Refusal failure(int status, std::string error, std::string description) {
  Refusal refusal(std::move(error), std::move(description));
  refusal.status = status;
  return refusal;
}

Refusal not_found() { return failure(404, "RecordNotFound", "Not found"); }

Refusal forbidden(std::string why) { return Refusal(Reason::forbidden, std::move(why)); }

Refusal invalid_record(std::string_view field, const std::string& description, std::string_view error) {
  Refusal refusal = failure(422, "RecordInvalid", description);
  const Value entry = Value::object({{"description", description}, {"error", error}});
  refusal.data = Value::object({{field, Value::list({entry})}});
  return refusal;
}

Refusal invalid_attribute(std::string_view name, std::string_view expected) {
  return failure(400, invalid_attribute_code,
                 fmt::format("You passed an invalid value for the {0} attribute. Invalid parameter: {0} must be {1}",
                             name, expected));
}

Refusal unsupported(std::string_view what) {
  return Refusal(Reason::unsupported, fmt::format("Sandlot does not emulate {}", what));
}

Reply spell(const Refusal& refusal, const Operation*) {
  switch (refusal.reason) {
    case Reason::vendor:
      return spell_vendors(refusal);
    case Reason::unknown_operation:
      return described(404, "InvalidEndpoint", "Not found");
    case Reason::body_too_large:
      return described(413, "PayloadTooLarge", "The request is too large");
    case Reason::no_credential:
    case Reason::bad_credential: {
      Reply reply = error_reply(401, "Unauthorized", Value::object({{"error", "Couldn't authenticate you"}}));
      reply.headers.emplace_back("WWW-Authenticate", "Basic realm=\"Web Password\"");
      return reply;
    }
    case Reason::expired_token:
      return error_reply(401, "invalid_token",
                         Value::object({{"error", "invalid_token"},
                                        {"error_description",
                                         "The access token provided is expired, revoked, malformed or invalid for "
                                         "other reasons."}}));
    case Reason::missing_scope: {
      std::string needed;
      for (const Value& scope : refusal.data["needed"].items()) needed += (needed.empty() ? "" : ", ") + scope.string();
      return described(403, "Forbidden", "You are missing the following required scopes: " + needed);
    }
    case Reason::missing_argument:
      return spell_vendors(invalid_attribute(refusal.detail, "present"));
    case Reason::invalid_argument:
      return spell_vendors(invalid_attribute(refusal.detail, expectation(refusal.data)));
    case Reason::rate_limit:
      return too_many_requests(refusal);
    case Reason::forbidden:
      return titled(403, "Forbidden", "Forbidden",
                    "You do not have access to this page. Please contact the account owner of this help desk for "
                    "further help.");
    case Reason::server_error:
      return described(500, "InternalError", "Internal Server Error");
    case Reason::unsupported:
    case Reason::world_full:
    case Reason::internal_error:
      break;
  }
  // node-zendesk takes any status that it does not list, such as 501, for success.
  return described(400, refusal.code, refusal.detail);
}

}  // namespace sandlot::zendesk
