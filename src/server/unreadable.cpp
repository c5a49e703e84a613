#include "server/unreadable.hpp"

#include <fmt/core.h>

#include "base/text.hpp"
#include "net/server.hpp"

namespace sandlot::server {

std::optional<Refusal> refusal_of_unreadable(const net::Headers& headers, bool is_too_large) {
  if (is_too_large) {
    return Refusal(Reason::body_too_large,
                   fmt::format("Sandlot takes bodies of up to {} MiB", net::max_body_bytes >> 20U));
  }
  const std::string_view coding = net::header(headers, "Content-Encoding");
  if (coding.empty()) return {};
  for (const std::string_view each : split(coding, ',')) {
    // Clients also put a charset here, which changes nothing.
    if (is_listed(to_lower(trim(each)), "gzip x-gzip deflate br zstd compress"))
      return Refusal(Reason::unsupported, "Sandlot does not read compressed bodies");
  }
  return {};
}

}  // namespace sandlot::server
