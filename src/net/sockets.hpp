#pragma once

#include <sys/socket.h>
#include <unistd.h>

#include <algorithm>
#include <boost/asio/basic_waitable_timer.hpp>
#include <boost/asio/io_context.hpp>
#include <boost/asio/ip/tcp.hpp>
#include <cerrno>
#include <chrono>
#include <cstdint>
#include <string>
#include <vector>

#include "base/result.hpp"
#include "base/sockets.hpp"
#include "base/time.hpp"

/// What the server and the client share of Asio. For use inside this folder.
namespace sandlot::net {

namespace asio = boost::asio;
using Tcp = asio::ip::tcp;
using ErrorCode = boost::system::error_code;
using Clock = std::chrono::steady_clock;

// Asio's default executor is type-erased, which costs time in every operation.
using Executor = asio::io_context::executor_type;
using Socket = asio::basic_stream_socket<Tcp, Executor>;
using Timer = asio::basic_waitable_timer<Clock, asio::wait_traits<Clock>, Executor>;

inline ErrorCode last_error() { return {errno, boost::system::system_category()}; }

/// Safe from overflow, however long the duration.
inline Clock::time_point from_now(Duration duration) {
  return Clock::now() + std::clamp<Duration>(duration, Duration::zero(), std::chrono::years{100});
}

/// Hands a descriptor to a socket or an acceptor, or closes it. Descriptors are made outside Asio because it would
/// leave them open across exec.
template <typename Owner>
ErrorCode adopt(Owner& owner, const Tcp& protocol, int descriptor) {
  ErrorCode error;
  if (owner.assign(protocol, descriptor, error)) ::close(descriptor);
  return error;
}

template <typename Owner>
ErrorCode open(Owner& owner, const Tcp& protocol) {
  const int descriptor = open_stream_socket(protocol.family());
  return descriptor < 0 ? last_error() : adopt(owner, protocol, descriptor);
}

inline std::string without_brackets(const std::string& host) {
  return host.starts_with('[') && host.ends_with(']') ? host.substr(1, host.size() - 2) : host;
}

/// The addresses of a literal or of "localhost", which is IPv4 first. None for a name that needs a look-up.
inline std::vector<Tcp::endpoint> known_endpoints(const std::string& host, std::uint16_t port) {
  if (host == "localhost") return {{asio::ip::address_v4::loopback(), port}, {asio::ip::address_v6::loopback(), port}};
  ErrorCode error;
  const asio::ip::address literal = asio::ip::make_address(without_brackets(host), error);
  if (error) return {};
  return {Tcp::endpoint(literal, port)};
}

/// The addresses of a name or a literal, at least one.
inline Result<std::vector<Tcp::endpoint>> resolve(const Executor& executor, const std::string& host,
                                                  std::uint16_t port) {
  if (auto known = known_endpoints(host, port); !known.empty()) return known;
  const std::string bare = without_brackets(host);
  if (bare.empty()) return Error{"the host is empty"};
  ErrorCode error;
  const auto found = asio::ip::basic_resolver<Tcp, Executor>(executor).resolve(bare, std::to_string(port), error);
  if (error) return Error{error.message()};
  return std::vector<Tcp::endpoint>(found.begin(), found.end());
}

}  // namespace sandlot::net
