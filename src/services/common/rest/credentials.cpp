#include "services/common/rest/credentials.hpp"

#include "base/authorization.hpp"
#include "base/text.hpp"
#include "base/utf8.hpp"

namespace sandlot::rest {

std::string_view authorization(const WireRequest& request, std::string_view scheme) {
  return after_scheme(trim(find_header(*request.headers, "Authorization")), scheme).value_or("");
}

std::optional<Login> basic_login(const WireRequest& request) {
  const std::string pair = utf8::repair(basic_credentials(find_header(*request.headers, "Authorization")).value_or(""));
  const std::size_t colon = pair.find(':');
  if (colon == std::string::npos) return {};
  return Login{pair.substr(0, colon), pair.substr(colon + 1)};
}

}  // namespace sandlot::rest
