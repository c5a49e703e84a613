#pragma once

#include <optional>

#include "net/http.hpp"
#include "world/refusal.hpp"

namespace sandlot::server {

/// The refusal of a body that is too large or compressed. Its vendor might have acted on it, so the journal must not
/// take it for the caller's mistake.
std::optional<Refusal> refusal_of_unreadable(const net::Headers& headers, bool is_too_large);

}  // namespace sandlot::server
