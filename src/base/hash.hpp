#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <string>
#include <string_view>

namespace sandlot {

/// SHA-256 of input that arrives in pieces. Digests here are raw bytes; see `to_hex`.
class Sha256 {
 public:
  Sha256();
  ~Sha256();
  Sha256(const Sha256&) = delete;
  Sha256& operator=(const Sha256&) = delete;

  void update(std::string_view bytes);
  std::string finish();

 private:
  struct State;
  std::unique_ptr<State> state_;
};

std::string sha256(std::string_view bytes);
/// For git's object ids and the like, and for nothing that must be secure.
std::string sha1(std::string_view bytes);
std::string hmac_sha256(std::string_view key, std::string_view message);

/// The first 64 bits of SHA-256, big-endian: the same on every machine.
std::uint64_t stable_hash(std::string_view bytes);

/// Compares in a time that does not depend on where the two differ.
bool secrets_equal(std::string_view left, std::string_view right);

/// Bytes from the system's secure source. Never call it inside a transaction.
std::string random_bytes(std::size_t count);

}  // namespace sandlot
