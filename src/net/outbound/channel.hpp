#pragma once

#include <chrono>
#include <cstddef>
#include <cstdint>
#include <span>
#include <stdexcept>
#include <string>
#include <string_view>

#include "net/outbound.hpp"

struct ssl_st;

/// A blocking connection, plain or TLS, that gives up at a deadline. For use inside this folder.
namespace sandlot::net {

/// What every member of Channel throws.
class ChannelFailure : public std::runtime_error {
 public:
  explicit ChannelFailure(const std::string& message, bool hopeless = false)
      : std::runtime_error(message), hopeless_(hopeless) {}
  bool hopeless() const { return hopeless_; }

 private:
  bool hopeless_;
};

class Channel {
 public:
  using Deadline = std::chrono::steady_clock::time_point;

  Channel(const OutboundTerms& terms, Deadline deadline) : terms_(terms), deadline_(deadline) {}
  ~Channel() { close(); }
  Channel(const Channel&) = delete;
  Channel& operator=(const Channel&) = delete;

  void connect(const std::string& host, std::uint16_t port);
  /// From here on, everything is encrypted. Fails unless the peer proves that it is `host`, by the certificates in
  /// `ca_file` or else by the system's.
  void start_tls(const std::string& host, const std::string& ca_file = {});
  void set_deadline(Deadline deadline) { deadline_ = deadline; }
  void write(std::string_view bytes);
  /// At least one byte, or 0 once the peer has closed.
  std::size_t read(std::span<char> space);
  /// Of the connected socket, which stays its own.
  int descriptor() const { return socket_; }

 private:
  /// Whether the descriptor became ready before `until`. Throws at the deadline.
  bool await(int descriptor, short events, Deadline until) const;
  /// After a TLS call that did not succeed: waits until it may be repeated.
  void await_tls(int result) const;
  void close();

  const OutboundTerms& terms_;
  Deadline deadline_;
  int socket_ = -1;
  ssl_st* tls_ = nullptr;
};

}  // namespace sandlot::net
