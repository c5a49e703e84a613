#pragma once

#include <string_view>

namespace sandlot {

/// A record may have been implied by another before it is stored, as an occurrence is by its series. A service that
/// stores it, as `derived`, gives that one's `created_seq` in this member, and the record has that in place of its own.
inline constexpr std::string_view implied_since = "implied_since";

}  // namespace sandlot
