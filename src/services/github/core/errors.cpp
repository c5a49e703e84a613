#include "services/github/core/errors.hpp"

#include <fmt/core.h>

#include "services/common/objects.hpp"

namespace sandlot::github {
namespace {

const char* code_of(int status) {
  switch (status) {
    case 301:
      return "moved_permanently";
    case 400:
      return "bad_request";
    case 401:
      return "unauthorized";
    case 403:
      return "forbidden";
    case 404:
      return "not_found";
    case 405:
      return "not_allowed";
    case 406:
      return "not_acceptable";
    case 409:
      return "conflict";
    case 410:
      return "gone";
    case 422:
      return "validation_failed";
    default:
      return "refused";
  }
}

}  // namespace

Refusal refusal(int status, std::string message, const Value& members) {
  const Value body = Value::object({{"message", message}}).with(members);
  Refusal made(code_of(status), std::move(message), Value::object({{"body", body}}));
  made.status = status;
  return made;
}

Refusal not_found(std::string message) { return refusal(404, std::move(message)); }
Refusal forbidden(std::string message) { return refusal(403, std::move(message)); }

Refusal validation_failed(std::string_view resource, std::string_view field, std::string_view code,
                          std::string_view message) {
  const Value error = compact({{"resource", only_if(!resource.empty(), resource)},
                               {"code", code},
                               {"field", only_if(!field.empty(), field)},
                               {"message", only_if(!message.empty(), message)}});
  Refusal made = refusal(422, "Validation Failed", Value::object({{"errors", Value::list({error})}}));
  made.detail = message.empty() ? fmt::format("{} {}: {}", resource, field, code) : std::string(message);
  return made;
}

Refusal invalid_request(std::string_view problem) {
  Refusal made = refusal(422, fmt::format("Invalid request.\n\n{}", problem));
  made.code = "invalid_request";
  made.detail = problem;
  return made;
}

Refusal unsupported(std::string_view what) {
  return Refusal(Reason::unsupported, fmt::format("Sandlot does not emulate {}", what));
}

}  // namespace sandlot::github
