#pragma once

#include <cstdint>
#include <string>
#include <vector>

namespace sandlot {

/// What a key may do in its project. Each role may do all that those before it may.
enum class Role : std::uint8_t { read_only, ci, admin };

/// As users spell them, in the enumeration's order.
inline const std::vector<std::string>& role_names() {
  static const std::vector<std::string> names{"read-only", "ci", "admin"};
  return names;
}

inline const std::string& role_name(Role role) { return role_names()[static_cast<std::size_t>(role)]; }

}  // namespace sandlot
