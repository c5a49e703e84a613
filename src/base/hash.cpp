#include "base/hash.hpp"

// OpenSSL's direct SHA-256 calls run the same assembly as its EVP interface, but start no provider: that would cost
// every process 2 ms and 2 MB, and make each HMAC several times slower.
#define OPENSSL_API_COMPAT 10101

#include <openssl/crypto.h>
#include <openssl/sha.h>
#include <sys/random.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <cerrno>
#include <system_error>

#include "base/diagnostic.hpp"

namespace sandlot {
namespace {

using Digest = std::array<char, SHA256_DIGEST_LENGTH>;
using Block = std::array<char, SHA256_CBLOCK>;

std::string_view view(const auto& bytes) { return {bytes.data(), bytes.size()}; }

Digest finish_digest(SHA256_CTX& context) {
  Digest digest;
  SHA256_Final(reinterpret_cast<unsigned char*>(digest.data()), &context);
  return digest;
}

Digest digest_of(std::string_view first, std::string_view second = {}) {
  SHA256_CTX context;
  SHA256_Init(&context);
  SHA256_Update(&context, first.data(), first.size());
  SHA256_Update(&context, second.data(), second.size());
  return finish_digest(context);
}

Block masked(Block block, char mask) {
  for (char& byte : block) byte = static_cast<char>(byte ^ mask);
  return block;
}

}  // namespace

struct Sha256::State {
  SHA256_CTX context;
};

Sha256::Sha256() : state_(std::make_unique<State>()) { SHA256_Init(&state_->context); }

Sha256::~Sha256() = default;

void Sha256::update(std::string_view bytes) { SHA256_Update(&state_->context, bytes.data(), bytes.size()); }

std::string Sha256::finish() {
  const Digest digest = finish_digest(state_->context);
  SHA256_Init(&state_->context);
  return std::string(view(digest));
}

std::string sha256(std::string_view bytes) { return std::string(view(digest_of(bytes))); }

std::string sha1(std::string_view bytes) {
  SHA_CTX context;
  SHA1_Init(&context);
  SHA1_Update(&context, bytes.data(), bytes.size());
  std::string digest(SHA_DIGEST_LENGTH, '\0');
  SHA1_Final(reinterpret_cast<unsigned char*>(digest.data()), &context);
  return digest;
}

// RFC 2104.
std::string hmac_sha256(std::string_view key, std::string_view message) {
  Block block{};
  if (key.size() > block.size()) {
    std::ranges::copy(digest_of(key), block.begin());
  } else {
    std::ranges::copy(key, block.begin());
  }
  const Digest inner = digest_of(view(masked(block, 0x36)), message);
  return std::string(view(digest_of(view(masked(block, 0x5C)), view(inner))));
}

std::uint64_t stable_hash(std::string_view bytes) {
  const Digest digest = digest_of(bytes);
  std::uint64_t hash = 0;
  for (const char byte : view(digest).substr(0, sizeof hash)) hash = (hash << 8U) | static_cast<unsigned char>(byte);
  return hash;
}

bool secrets_equal(std::string_view left, std::string_view right) {
  return left.size() == right.size() && CRYPTO_memcmp(left.data(), right.data(), left.size()) == 0;
}

std::string random_bytes(std::size_t count) {
  constexpr std::size_t most_per_call = 256;
  std::string bytes(count, '\0');
  for (std::size_t filled = 0; filled < count; filled += most_per_call) {
    if (getentropy(&bytes[filled], std::min(most_per_call, count - filled)) != 0) {
      throw SystemFailure("cannot get random bytes: " + std::generic_category().message(errno));
    }
  }
  return bytes;
}

}  // namespace sandlot
