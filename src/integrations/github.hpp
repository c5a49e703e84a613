#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

#include "net/outbound.hpp"

namespace sandlot::integrations {

struct PullRequest {
  std::string api_url;
  std::string token;
  std::string repository;  ///< "acme/shop"
  std::int64_t number = 0;
  net::OutboundTerms terms;
};

/// GitHub allows 65,536 characters. This leaves room for the marker.
inline constexpr std::size_t max_comment_bytes = 65'000;

/// Makes `markdown` the one comment that this token's user has for `topic`, and gives its address. Nothing if the token
/// may not write, as on a pull request from a fork. Throws ApiFailure.
std::optional<std::string> put_comment(const PullRequest& pull, std::string_view topic, std::string_view markdown);

/// The patches of the first hundred files. Throws ApiFailure.
std::string fetch_diff(const PullRequest& pull);

}  // namespace sandlot::integrations
