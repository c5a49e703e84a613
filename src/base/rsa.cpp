#include "base/rsa.hpp"

#include <openssl/bio.h>
#include <openssl/err.h>
#include <openssl/evp.h>
#include <openssl/pem.h>

#include <cstddef>
#include <memory>

namespace sandlot {
namespace {

using Key = std::unique_ptr<EVP_PKEY, decltype(&EVP_PKEY_free)>;

const unsigned char* bytes_of(std::string_view text) { return reinterpret_cast<const unsigned char*>(text.data()); }

/// Without this, OpenSSL would ask the terminal for the password of an encrypted key.
int no_password(char*, int, int, void*) { return -1; }

/// Null unless it is an RSA key.
Key read_key(std::string_view pem) {
  constexpr std::size_t longest = 1U << 16U;
  Key key(nullptr, EVP_PKEY_free);
  if (pem.empty() || pem.size() > longest) return key;
  const std::unique_ptr<BIO, decltype(&BIO_free)> source(BIO_new_mem_buf(pem.data(), static_cast<int>(pem.size())),
                                                         BIO_free);
  if (source) key.reset(PEM_read_bio_PUBKEY(source.get(), nullptr, no_password, nullptr));
  if (key && EVP_PKEY_get_base_id(key.get()) != EVP_PKEY_RSA) key.reset();
  ERR_clear_error();
  return key;
}

}  // namespace

bool is_rsa_public_key(std::string_view pem) { return read_key(pem) != nullptr; }

bool verify_rsa_sha256(std::string_view public_pem, std::string_view message, std::string_view signature) {
  const Key key = read_key(public_pem);
  const std::unique_ptr<EVP_MD_CTX, decltype(&EVP_MD_CTX_free)> context(EVP_MD_CTX_new(), EVP_MD_CTX_free);
  const bool is_valid =
      key && context && EVP_DigestVerifyInit(context.get(), nullptr, EVP_sha256(), nullptr, key.get()) == 1 &&
      EVP_DigestVerify(context.get(), bytes_of(signature), signature.size(), bytes_of(message), message.size()) == 1;
  ERR_clear_error();
  return is_valid;
}

}  // namespace sandlot
