#pragma once

#include <string>
#include <string_view>

#include "world/refusal.hpp"

/// Refusals in GitHub's spelling, for handlers to throw. Each reply gets its `documentation_url` and `status` later.
namespace sandlot::github {

/// `members` join the reply's body. The journal's `error` comes from the status: "not_found", "conflict" and so on.
Refusal refusal(int status, std::string message, const Value& members = {});

Refusal not_found(std::string message = "Not Found");
Refusal forbidden(std::string message);

/// 422 "Validation Failed" with one entry in `errors`, which leaves out what is empty. `code` is "missing",
/// "missing_field", "invalid", "already_exists", "unprocessable" or "custom".
Refusal validation_failed(std::string_view resource, std::string_view field, std::string_view code,
                          std::string_view message = {});

/// 422 "Invalid request.", for a body that does not fit the schema: `"sha" wasn't supplied.`
Refusal invalid_request(std::string_view problem);

/// `what` completes "Sandlot does not emulate …".
Refusal unsupported(std::string_view what);

}  // namespace sandlot::github
