#pragma once

#include <optional>
#include <string_view>

#include "net/http.hpp"
#include "world/refusal.hpp"

namespace sandlot::server {

/// The refusal of a body that is too large, too deep or compressed. Its vendor might have acted on it, so the journal
/// must not take it for the caller's mistake. `json_error` is what parsing it said, if anything.
std::optional<Refusal> refusal_of_unreadable(const net::Headers& headers, bool is_too_large,
                                             std::string_view json_error);

}  // namespace sandlot::server
