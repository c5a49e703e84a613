#pragma once

#include <cstddef>
#include <string_view>

#include "base/utf8.hpp"

namespace sandlot {

/// Calls `visit(stretch)` for the text between bytes that are no UTF-8 or are control characters other than white
/// space.
void for_each_legible_stretch(std::string_view bytes, auto&& visit) {
  std::size_t begin = 0;
  for (std::size_t at = 0; at < bytes.size();) {
    const std::size_t end = at;
    const char32_t code = utf8::decode(bytes, at).value_or(0);
    if (code >= ' ' || (code >= '\t' && code <= '\r')) continue;
    if (end > begin) visit(bytes.substr(begin, end - begin));
    begin = at;
  }
  if (begin < bytes.size()) visit(bytes.substr(begin));
}

}  // namespace sandlot
