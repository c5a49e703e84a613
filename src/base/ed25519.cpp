#include "base/ed25519.hpp"

#include <openssl/evp.h>

#include <cstddef>
#include <memory>
#include <stdexcept>

namespace sandlot {
namespace {

using Key = std::unique_ptr<EVP_PKEY, decltype(&EVP_PKEY_free)>;

const unsigned char* bytes_of(std::string_view text) { return reinterpret_cast<const unsigned char*>(text.data()); }
unsigned char* room_in(std::string& text) { return reinterpret_cast<unsigned char*>(text.data()); }

void require(bool succeeded) {
  if (!succeeded) throw std::runtime_error("OpenSSL failed at Ed25519");
}

Key read_key(std::string_view bytes) {
  Key key(EVP_PKEY_new_raw_private_key(EVP_PKEY_ED25519, nullptr, bytes_of(bytes), bytes.size()), EVP_PKEY_free);
  require(key != nullptr);
  return key;
}

}  // namespace

std::string ed25519_public_key(std::string_view private_key) {
  std::string key(32, '\0');
  std::size_t size = key.size();
  require(EVP_PKEY_get_raw_public_key(read_key(private_key).get(), room_in(key), &size) == 1);
  return key;
}

std::string sign_ed25519(std::string_view private_key, std::string_view message) {
  const Key key = read_key(private_key);
  const std::unique_ptr<EVP_MD_CTX, decltype(&EVP_MD_CTX_free)> context(EVP_MD_CTX_new(), EVP_MD_CTX_free);
  std::string signature(64, '\0');
  std::size_t size = signature.size();
  require(context && EVP_DigestSignInit(context.get(), nullptr, nullptr, nullptr, key.get()) == 1 &&
          EVP_DigestSign(context.get(), room_in(signature), &size, bytes_of(message), message.size()) == 1);
  return signature;
}

}  // namespace sandlot
