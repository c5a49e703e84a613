#include "report/actions.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <vector>

#include "base/text.hpp"

namespace sandlot::report {

std::string without_workflow_commands(std::string_view text) {
  std::string safe;
  // The runner skips any of Unicode's spaces, so every byte outside ASCII counts as one.
  bool at_start = true;
  for (std::size_t at = 0; at < text.size(); ++at) {
    const char byte = text[at];
    if (at_start && text.substr(at).starts_with("::")) {
      safe += "\\u003a";
    } else if (byte == '[' && text.substr(0, at).ends_with("##")) {
      safe += "\\u005b";
    } else {
      safe += byte;
    }
    const auto code = static_cast<unsigned char>(byte);
    at_start = byte == '\n' || byte == '\r' || (at_start && (code <= ' ' || code >= 0x7f));
  }
  return safe;
}

}  // namespace sandlot::report
