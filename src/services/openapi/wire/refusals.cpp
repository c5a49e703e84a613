#include "services/openapi/wire/refusals.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <map>

#include "base/hash.hpp"
#include "schema/example.hpp"
#include "services/openapi/infer/envelopes.hpp"
#include "services/openapi/wire/credentials.hpp"
#include "value/json.hpp"
#include "value/plain_text.hpp"

namespace sandlot::openapi {
namespace wire {
namespace {

using inferred::declares;

constexpr std::string_view invalid_code = "invalid_request";
constexpr std::string_view malformed_code = "malformed_body";

bool is_about_validity(const Endpoint& endpoint, int declared_status) {
  return to_lower(endpoint.response_for(declared_status)->description).find("valid") != std::string::npos;
}

/// Where no success is declared, `default` is the success.
bool is_error(const Endpoint& endpoint, const Response& response) {
  if (response.status != "default") return response.status.starts_with('4') || response.status.starts_with('5');
  return std::ranges::any_of(endpoint.responses, [](const Response& other) {
    return other.status.starts_with('2') || other.status.starts_with('3');
  });
}

/// JSON, or else text. Null if there is neither.
const Content* error_content(const Endpoint& endpoint, const Response* response) {
  if (response == nullptr || !is_error(endpoint, *response)) return nullptr;
  const auto found = std::ranges::find_if(response->content, [](const Content& content) {
    return content.is_json() || content.media_type == "*/*" || content.media_type == "text/plain";
  });
  return found != response->content.end() ? &*found : nullptr;
}

const Content* own_error_content(const Endpoint& endpoint, int status) {
  if (const Content* content = error_content(endpoint, endpoint.response_for(status))) return content;
  const auto fallback = std::ranges::find(endpoint.responses, "default", &Response::status);
  return fallback != endpoint.responses.end() ? error_content(endpoint, &*fallback) : nullptr;
}

/// The same for schemas that are written out again at each use. Empty for one that says nothing.
std::string signature_of(const schema::Outline& outline) {
  std::string signature = outline.variants.empty() ? "" : outline.name;
  for (const schema::Property& property : outline.properties) signature.append(property.name).append(" ");
  return signature;
}

/// The code and the message.
std::pair<std::string, std::string> words_for(const Refusal& refusal, std::string_view needs) {
  const auto or_else = [&](std::string_view usual) {
    return refusal.detail.empty() ? std::string(usual) : refusal.detail;
  };
  switch (refusal.reason) {
    case Reason::vendor:
      return {refusal.code.empty() ? "error" : refusal.code, or_else("the request was refused")};
    case Reason::unknown_operation:
      return {refusal.status == 405 ? "method_not_allowed" : "unknown_route", or_else("there is no such operation")};
    case Reason::body_too_large:
      return {"body_too_large", "the request's body is too large"};
    case Reason::no_credential:
      return {"unauthorized",
              needs.empty() ? "the request has no credential" : fmt::format("the request needs {}", needs)};
    case Reason::bad_credential:
      return {"invalid_credential", "the credential is not valid for this service"};
    case Reason::missing_scope:
      return {"insufficient_scope", "the credential " + or_else("lacks a scope")};
    case Reason::missing_argument:
      return {std::string(invalid_code), refusal.detail + " is required"};
    case Reason::invalid_argument:
      return {std::string(invalid_code), refusal.detail + " is not valid"};
    case Reason::rate_limit:
      return {"rate_limited", "too many requests: " + or_else("try again later")};
    case Reason::forbidden:
      return {"forbidden", or_else("the credential does not allow this")};
    case Reason::expired_token:
      return {"token_expired", or_else("the credential has expired")};
    case Reason::server_error:
      return {"server_error", or_else("something went wrong on the server")};
    case Reason::unsupported:
    case Reason::world_full:
    case Reason::internal_error:
      break;
  }
  // Not every schema has room for a code, and this one must not pass for the API's own.
  return {refusal.code, fmt::format("{}: {}", refusal.code, refusal.detail)};
}

std::vector<Flaw> flaws_of(const Refusal& refusal, const std::string& message) {
  if (refusal.reason == Reason::missing_argument || refusal.reason == Reason::invalid_argument) {
    return {{.path = {refusal.detail}, .field = refusal.detail, .message = message}};
  }
  std::vector<Flaw> flaws;
  for (const Value& flaw : refusal.data["flaws"].items()) {
    Flaw& added =
        flaws.emplace_back(Flaw{flaw["place"].string(), {}, flaw["field"].string(), flaw["message"].string()});
    for (const Value& key : flaw["path"].items()) added.path.push_back(key.string());
  }
  return flaws;
}

void add_required_headers(const Response& response, Reply& reply) {
  for (const ResponseHeader& header : response.headers) {
    if (!header.required || !find_header(reply.headers, header.name).empty()) continue;
    const Value value =
        schema::invent(header.schema, {.seed = stable_hash(header.name), .now = default_start, .field = header.name});
    reply.headers.emplace_back(header.name, plain_text(value));
  }
}

void add_headers(const Refusal& refusal, const Endpoint* endpoint, Reply& reply) {
  if (refusal.reason == Reason::rate_limit) {
    const auto seconds = std::chrono::ceil<std::chrono::seconds>(refusal.retry_after);
    reply.headers.emplace_back("Retry-After", std::to_string(seconds.count()));
  }
  if (const Value& allow = refusal.data["allow"]; allow.is_string()) reply.headers.emplace_back("Allow", allow.text());
  if (std::string value = reply.status == 401 ? challenge(endpoint) : ""; !value.empty()) {
    reply.headers.emplace_back("WWW-Authenticate", std::move(value));
  }
  const Response* response = endpoint != nullptr ? endpoint->response_for(reply.status) : nullptr;
  if (response != nullptr && is_error(*endpoint, *response)) add_required_headers(*response, reply);
}

bool mentions(std::string_view message, std::string_view field) {
  for (const std::string_view word : split(message, ' ')) {
    const std::size_t start = word.find_first_not_of("`\"'(");
    if (start != std::string_view::npos && word.substr(start, word.find_last_not_of("`\"'),:.") + 1 - start) == field) {
      return true;
    }
  }
  return false;
}

}  // namespace

std::string_view name_of(Place place) {
  switch (place) {
    case Place::path:
      return "path";
    case Place::query:
      return "query";
    case Place::header:
      return "header";
    case Place::cookie:
      break;
  }
  return "cookie";
}

Flaw flaw_of(const Slot* slot, schema::Violation violation) {
  std::string field = schema::field_name(violation);
  if (slot == nullptr) {
    std::string message = fmt::format("{} {}", field.empty() ? "the body" : field, violation.message);
    return {"body", std::move(violation.path), field.empty() ? "body" : field, std::move(message)};
  }
  field = fmt::format("{}{}{}", slot->name, field.empty() || field.starts_with('[') ? "" : ".", field);
  violation.path.insert(violation.path.begin(), slot->name);
  const bool is_parameter = slot->place == Place::path || slot->place == Place::query;
  std::string message =
      fmt::format("{}{} {} {}", name_of(slot->place), is_parameter ? " parameter" : "", field, violation.message);
  return {std::string(name_of(slot->place)), std::move(violation.path), std::move(field), std::move(message)};
}

Refusal refuse_flaws(std::span<const Flaw> flaws) {
  std::vector<std::string> messages;
  std::vector<Value> listed;
  for (const Flaw& flaw : flaws) {
    messages.push_back(flaw.message);
    listed.push_back(Value::object({{"place", flaw.place},
                                    {"path", Value::list_of(flaw.path)},
                                    {"field", flaw.field},
                                    {"message", flaw.message}}));
  }
  return Refusal(std::string(invalid_code), join(messages, "; "),
                 Value::object({{"flaws", Value::list(std::move(listed))}}));
}

Refusal refuse_malformed(std::string message) {
  const Flaw flaw{.place = "body", .field = "body", .message = std::move(message)};
  Refusal refusal = refuse_flaws({&flaw, 1});
  refusal.code = malformed_code;
  return refusal;
}

Refusal refuse_route(std::string_view method, std::string_view path, const std::vector<std::string>& allowed) {
  if (allowed.empty()) return Refusal(Reason::unknown_operation, fmt::format("there is no route {} {}", method, path));
  const std::string methods = join(allowed, ", ");
  Refusal refusal(Reason::unknown_operation, fmt::format("{} does not take {}, only {}", path, method, methods),
                  Value::object({{"allow", methods}}));
  refusal.status = 405;
  return refusal;
}

const Speller::Habits& Speller::habits() const {
  std::call_once(studied_, [&] {
    std::map<std::string, int> uses;
    int most = 0;
    bool has_400 = false;
    bool has_422 = false;
    for (const Endpoint& endpoint : description_.endpoints) {
      has_400 = has_400 || declares(endpoint, "400");
      has_422 = has_422 || declares(endpoint, "422");
      for (const Response& response : endpoint.responses) {
        const Content* content = error_content(endpoint, &response);
        if (content == nullptr || content->media_type == "text/plain") continue;
        const std::string signature = signature_of(content->schema.outline());
        if (signature.empty() || ++uses[signature] <= most) continue;
        most = uses[signature];
        habits_.error = content;
      }
    }
    if (has_422 && !has_400) habits_.invalid_status = 422;
  });
  return habits_;
}

int Speller::status_of(const Refusal& refusal, const Endpoint* endpoint) const {
  if (refusal.status != 0) return refusal.status;
  switch (refusal.reason) {
    case Reason::unknown_operation:
      return 404;
    case Reason::body_too_large:
      return 413;
    case Reason::no_credential:
    case Reason::bad_credential:
    case Reason::expired_token:
      return 401;
    case Reason::missing_scope:
    case Reason::forbidden:
      return 403;
    case Reason::rate_limit:
      return 429;
    case Reason::server_error:
      return 500;
    case Reason::unsupported:
    case Reason::world_full:
    case Reason::internal_error:
      return 400;  // Clients retry a 5xx.
    case Reason::vendor:
    case Reason::missing_argument:
    case Reason::invalid_argument:
      break;
  }
  const bool has_400 = endpoint != nullptr && declares(*endpoint, "400");
  const bool has_422 = endpoint != nullptr && declares(*endpoint, "422");
  if (refusal.code == malformed_code) return has_422 && !has_400 ? 422 : 400;
  if (has_422) return has_400 && is_about_validity(*endpoint, 400) && !is_about_validity(*endpoint, 422) ? 400 : 422;
  return has_400 ? 400 : habits().invalid_status;
}

Reply Speller::spell(const Refusal& refusal, const Endpoint* endpoint, std::string_view needs) const {
  Complaint complaint{.status = status_of(refusal, endpoint)};
  std::tie(complaint.code, complaint.message) = words_for(refusal, needs);
  complaint.flaws = flaws_of(refusal, complaint.message);

  const Content* content = endpoint != nullptr ? own_error_content(*endpoint, complaint.status) : nullptr;
  if (content == nullptr) content = habits().error;
  Reply reply(content != nullptr ? error_body(content->schema, complaint) : plain_error_body(complaint));
  reply.status = complaint.status;
  reply.error = complaint.code;
  if (const Value& fields = refusal.data["fields"]; fields.size() > 0) reply.body = reply.body.with(fields);

  std::string media_type = "application/json";
  if (content != nullptr && content->media_type == "text/plain") {
    reply.text = reply.body.is_string() ? reply.body.string() : complaint.message;
    media_type = "text/plain; charset=utf-8";
  } else if (content != nullptr && content->media_type.find('*') == std::string::npos) {
    media_type = content->media_type;
  }
  reply.headers.emplace_back("Content-Type", std::move(media_type));
  add_headers(refusal, endpoint, reply);
  return reply;
}

}  // namespace wire

Refusal refuse::invalid(std::string field, std::string message) {
  if (field.empty()) return Refusal(std::string(wire::invalid_code), std::move(message));
  wire::Flaw flaw{.message = wire::mentions(message, field) ? std::move(message) : field + " " + message};
  const std::string dotted = replace_all(replace_all(field, "[", "."), "]", "");
  for (const std::string_view key : split(dotted, '.')) flaw.path.emplace_back(key);
  flaw.field = std::move(field);
  return wire::refuse_flaws({&flaw, 1});
}

Refusal refuse::not_found(std::string message) { return with_status(404, "not_found", std::move(message)); }

Refusal refuse::conflict(std::string message) { return with_status(409, "conflict", std::move(message)); }

Refusal refuse::with_status(int status, std::string code, std::string message, Value fields) {
  Refusal refusal(std::move(code), std::move(message), Value::object({{"fields", std::move(fields)}}));
  refusal.status = status;
  return refusal;
}

}  // namespace sandlot::openapi
