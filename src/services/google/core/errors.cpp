#include "services/google/core/errors.hpp"

#include <fmt/core.h>

#include <utility>

namespace sandlot::google {

Refusal failure(int status, std::string reason, std::string message, std::string_view domain) {
  Refusal refusal(std::move(reason), std::move(message), Value::object({{"domain", domain}}));
  refusal.status = status;
  return refusal;
}

Refusal at(Refusal refusal, std::string_view location, std::string_view location_type) {
  refusal.data = refusal.data.with("location", location).with("locationType", location_type);
  return refusal;
}

Refusal not_found(std::string message) { return failure(404, "notFound", std::move(message)); }

Refusal invalid_argument(std::string message) { return failure(400, "invalidArgument", std::move(message)); }

Refusal invalid(std::string message, std::string_view parameter) {
  Refusal refusal = failure(400, "invalid", std::move(message));
  if (parameter.empty()) return refusal;
  return at(std::move(refusal), parameter);
}

Refusal forbidden(std::string message, std::string reason) {
  return failure(403, std::move(reason), std::move(message));
}

Refusal unsupported(std::string_view what) {
  return Refusal(Reason::unsupported, fmt::format("Sandlot does not emulate {}", what));
}

}  // namespace sandlot::google
