#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

/// What GitHub reads out of Markdown. Nothing in code counts.
namespace sandlot::github {

/// "#12", "GH-12", "acme/shop#12", or an issue's or pull request's address.
struct Reference {
  std::string repository;  ///< Its full name; empty for the text's own
  std::int64_t number = 0;
  bool closes = false;  ///< It follows a keyword such as "fixes"

  bool operator==(const Reference&) const = default;
};

/// In order and each once, up to a hundred.
std::vector<Reference> references_in(std::string_view text);
/// What follows each "@", in lower case: a login or "org/team". In order and each once, up to GitHub's fifty.
std::vector<std::string> mentions_in(std::string_view text);

}  // namespace sandlot::github
