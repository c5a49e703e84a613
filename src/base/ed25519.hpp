#pragma once

#include <string>
#include <string_view>

/// Keys are 32 raw bytes, and signatures 64.
namespace sandlot {

std::string ed25519_public_key(std::string_view private_key);
/// The same key and message always give the same signature.
std::string sign_ed25519(std::string_view private_key, std::string_view message);

}  // namespace sandlot
