#pragma once

#include <string>
#include <string_view>

namespace sandlot::google::mime {

/// Text in a charset, as valid UTF-8. Refuses as unsupported what it cannot read, since no check could either.
std::string to_utf8(std::string_view bytes, std::string_view charset);

}  // namespace sandlot::google::mime
