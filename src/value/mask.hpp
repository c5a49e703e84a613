#pragma once

#include <functional>
#include <map>
#include <string>
#include <string_view>
#include <vector>

#include "value/value.hpp"

namespace sandlot {

/// Hides secrets in whatever is stored, printed or sent. Masking twice is the same as masking once.
///
///     a secret: as it is, JSON-escaped, percent-encoded or inside base64     [redacted:VARIABLE]
///     a string shaped like a vendor's token, a JWT or a private key          [redacted:token]
///
/// The stand-ins that a world's records hold for its own tokens ("xoxb-sandlot-token-…") are no secrets, and stay.
class Mask {
 public:
  using Secrets = std::map<std::string, std::string, std::less<>>;

  /// Hides token-shaped strings alone.
  Mask() = default;
  /// Values by the name of their variable. One under 8 bytes is passed over: it would occur in ordinary text.
  explicit Mask(const Secrets& secrets);

  std::string text(std::string_view text) const;
  /// In every string and key. What holds no secret stays shared with the original.
  Value value(const Value& value) const;

 private:
  struct Spelling {
    std::string secret;
    std::string placeholder;
  };

  std::vector<Spelling> spellings_;  ///< The longest first
};

/// Not a short text, a path, or a plain word such as "postgres".
bool could_be_secret(std::string_view value);

/// The variables that are named like secrets and whose values could be, and the passwords inside URLs.
Mask::Secrets secrets_among(const Mask::Secrets& environment);

}  // namespace sandlot
