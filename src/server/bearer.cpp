#include "server/bearer.hpp"

#include <algorithm>

#include "base/authorization.hpp"

namespace sandlot::server {
namespace {

constexpr std::size_t max_prefix_bytes = 16;
/// The one kind of prefix that is longer: a PASETO, whose footer is our token.
constexpr std::string_view paseto_start = "v4.public.";
constexpr std::size_t max_paseto_bytes = 512;
constexpr std::size_t signature_digits = 32;
constexpr std::size_t none = std::string_view::npos;

}  // namespace

std::size_t token_length(std::string_view text) {
  // It is a hundred digits and more, for each of which `find_first_not_of` would call `memchr`.
  const auto is_hex = [](char c) { return (c >= '0' && c <= '9') || (c >= 'a' && c <= 'f'); };
  std::size_t dash = token_marker.size();
  while (dash < text.size() && is_hex(text[dash])) ++dash;
  const bool fits = dash < text.size() && text[dash] == '-' && text.size() - dash > signature_digits;
  return fits ? dash + 1 + signature_digits : 0;
}

std::optional<Bearer> verify_in_text(std::string_view before, std::string_view marked, const Site& site) {
  if (marked.empty()) return {};
  const auto with_prefix = [&](std::size_t length) {
    return read_token(site, std::string_view(marked.data() - length, length + marked.size()));
  };
  if (before.ends_with('.')) {
    const std::string_view tail = before.substr(before.size() - std::min(before.size(), max_paseto_bytes));
    const std::size_t start = tail.rfind(paseto_start);
    if (auto bearer = start != none ? with_prefix(tail.size() - start) : std::nullopt) return bearer;
  }
  // Each try costs a signature, and the prefix is nearly always all that follows the last space.
  const std::string_view reach = before.substr(before.size() - std::min(before.size(), max_prefix_bytes));
  const std::size_t likely = reach.size() - (reach.find_last_of(" :=") + 1);
  std::optional<Bearer> bearer = with_prefix(likely);
  for (std::size_t length = 0; !bearer && length < likely; ++length) bearer = with_prefix(length);
  return bearer;
}

void Tokens::add_from(std::string_view text, const Site& site) {
  for (std::size_t at = text.find(token_marker); at != none; at = text.find(token_marker, at + 1)) {
    const std::size_t length = token_length(text.substr(at));
    if (auto bearer = verify_in_text(text.substr(0, at), text.substr(at, length), site);
        bearer && !bearer->has_expired()) {
      valid.push_back(std::move(*bearer));
    } else if (length > 0) {
      has_invalid = true;
    }
  }
}

std::optional<Bearer> find_bearer(const net::Request& request, const Site& site) {
  Tokens tokens;
  const auto finds = [&](std::string_view text) {
    tokens.add_from(text, site);
    return !tokens.valid.empty();
  };
  const std::string_view authorization = net::header(request.headers, "Authorization");
  if (finds(basic_credentials(authorization).value_or(std::string(authorization))) ||
      std::ranges::any_of(request.headers, [&](const auto& header) { return finds(header.second); }) ||
      finds(request.query)) {
    return std::move(tokens.valid.front());
  }
  return {};
}

}  // namespace sandlot::server
