#pragma once

#include <string>
#include <string_view>

namespace sandlot {

/// What a reader sees of it.
std::string html_to_text(std::string_view html);

}  // namespace sandlot
