#pragma once

#include <string_view>

namespace sandlot {

/// Whether this is "-----BEGIN PUBLIC KEY-----" and so on, and the key is RSA's.
bool is_rsa_public_key(std::string_view pem);

/// Whether `signature` is PKCS #1 v1.5's over the SHA-256 of `message`, which JSON web tokens call RS256.
bool verify_rsa_sha256(std::string_view public_pem, std::string_view message, std::string_view signature);

}  // namespace sandlot
