#pragma once

#include <cstddef>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "net/http.hpp"
#include "server/signing.hpp"

/// Finding our tokens in other text.
namespace sandlot::server {

/// The length of what may be a token from its marker on, or 0. The text starts with the marker.
std::size_t token_length(std::string_view text);

/// The token that `marked` ends, if the site signed it, even if it has expired. Its prefix is the end of `before`,
/// which adjoins it in one text.
std::optional<Bearer> verify_in_text(std::string_view before, std::string_view marked, const Site& site);

struct Tokens {
  std::vector<Bearer> valid;
  bool has_invalid = false;  ///< Something has a token's form, but this server did not sign it, or it has expired

  void add_from(std::string_view text, const Site& site);
};

/// The first valid token wherever a security scheme could put it: in Authorization, any other header, or the query.
std::optional<Bearer> find_bearer(const net::Request& request, const Site& site);

}  // namespace sandlot::server
