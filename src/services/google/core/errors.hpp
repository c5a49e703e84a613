#pragma once

#include <string>
#include <string_view>

#include "world/refusal.hpp"

/// Each is spelt as the operation's API does: with `errors[{domain, reason}]`, with `status`, or with both.
namespace sandlot::google {

/// `reason` is the classic one ("notFound", "timeRangeEmpty"), and the call's `error` in the journal. `status` follows
/// from the HTTP status, but for the reason "failedPrecondition".
Refusal failure(int status, std::string reason, std::string message, std::string_view domain = "global");
/// The same refusal with a `location`.
Refusal at(Refusal refusal, std::string_view location, std::string_view location_type = "parameter");

/// 404 notFound.
Refusal not_found(std::string message = "Requested entity was not found.");
/// 400 invalidArgument.
Refusal invalid_argument(std::string message);
/// 400 invalid, with a parameter as its location if one is named.
Refusal invalid(std::string message, std::string_view parameter = {});
/// 403.
Refusal forbidden(std::string message, std::string reason = "forbidden");
/// `what` follows "Sandlot does not emulate".
Refusal unsupported(std::string_view what);

}  // namespace sandlot::google
