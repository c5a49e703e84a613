#pragma once

#include <string>
#include <string_view>

#include "world/service.hpp"

namespace sandlot::zendesk {

Refusal not_found();
Refusal forbidden(std::string why);
/// 422 RecordInvalid, with one entry under `details.FIELD`.
Refusal invalid_record(std::string_view field, const std::string& description, std::string_view error = "InvalidValue");
/// 400, for a parameter of the wrong type. `expected` follows "must be".
Refusal invalid_attribute(std::string_view name, std::string_view expected);
/// `{error, description}`.
Refusal failure(int status, std::string error, std::string description);
/// `what` follows "Sandlot does not emulate".
Refusal unsupported(std::string_view what);

Reply spell(const Refusal& refusal, const Operation* operation);

}  // namespace sandlot::zendesk
