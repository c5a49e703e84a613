#include "base/md5.hpp"

// The direct call starts no provider; see hash.cpp.
#define OPENSSL_API_COMPAT 10101

#include <openssl/md5.h>

namespace sandlot {

std::string md5(std::string_view bytes) {
  std::string digest(MD5_DIGEST_LENGTH, '\0');
  MD5(reinterpret_cast<const unsigned char*>(bytes.data()), bytes.size(),
      reinterpret_cast<unsigned char*>(digest.data()));
  return digest;
}

}  // namespace sandlot
