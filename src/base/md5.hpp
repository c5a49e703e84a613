#pragma once

#include <string>
#include <string_view>

namespace sandlot {

/// Raw bytes. For vendors' checksums, and for nothing that must be secure.
std::string md5(std::string_view bytes);

}  // namespace sandlot
