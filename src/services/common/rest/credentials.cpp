#include "services/common/rest/credentials.hpp"

#include "base/encoding.hpp"
#include "base/text.hpp"
#include "base/utf8.hpp"

namespace sandlot::rest {

std::string_view authorization(const WireRequest& request, std::string_view scheme) {
  const std::string_view header = trim(find_header(*request.headers, "Authorization"));
  const std::size_t space = header.find(' ');
  if (space == std::string_view::npos || !equals_ignoring_case(header.substr(0, space), scheme)) return {};
  return trim(header.substr(space));
}

std::optional<Login> basic_login(const WireRequest& request) {
  const std::string pair = utf8::repair(from_base64(authorization(request, "Basic")).value_or(""));
  const std::size_t colon = pair.find(':');
  if (colon == std::string::npos) return {};
  return Login{pair.substr(0, colon), pair.substr(colon + 1)};
}

}  // namespace sandlot::rest
