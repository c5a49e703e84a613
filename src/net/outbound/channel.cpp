#include "net/outbound/channel.hpp"

#include <fmt/core.h>
#include <netdb.h>
#include <netinet/in.h>
#include <netinet/tcp.h>
#include <openssl/err.h>
#include <openssl/ssl.h>
#include <openssl/x509v3.h>
#include <poll.h>
#include <sys/socket.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <cerrno>
#include <future>
#include <map>
#include <memory>
#include <mutex>
#include <system_error>
#include <thread>
#include <utility>

#include "base/sockets.hpp"
#include "net/outbound/roots.hpp"
#include "net/outbound/route.hpp"

namespace sandlot::net {
namespace {

using Clock = std::chrono::steady_clock;
using std::chrono::milliseconds;

/// For an address that has others after it: one that is silent must leave them time.
constexpr std::chrono::seconds time_for_an_address{5};

std::string system_message(int error) { return std::generic_category().message(error); }

struct Addresses {
  std::shared_ptr<addrinfo> first;
  int error = 0;
};

/// On a thread that may be left behind, because the resolver takes no deadline.
std::future<Addresses> look_up(const std::string& host, std::uint16_t port) {
  std::packaged_task<Addresses()> task([host, port] {
    addrinfo hints{};
    hints.ai_socktype = SOCK_STREAM;
    addrinfo* found = nullptr;
    // Without a name, it gives the loopback addresses, which needs no /etc/hosts.
    const int error =
        getaddrinfo(host == "localhost" ? nullptr : host.c_str(), std::to_string(port).c_str(), &hints, &found);
    return error == 0 ? Addresses{.first = {found, freeaddrinfo}} : Addresses{.error = error};
  });
  auto result = task.get_future();
  std::thread(std::move(task)).detach();
  return result;
}

std::string tls_message() {
  const char* reason = ERR_reason_error_string(ERR_peek_last_error());
  return reason != nullptr ? reason : "the connection was closed";
}

/// Made at the first use, and kept for good: reading the roots takes longer than all of Sandlot's start.
SSL_CTX* tls_context(const std::string& ca_file) {
  static std::mutex mutex;
  static auto& contexts = *new std::map<std::string, SSL_CTX*>();
  const std::scoped_lock lock(mutex);
  SSL_CTX*& context = contexts[ca_file];
  if (context != nullptr) return context;
  std::unique_ptr<SSL_CTX, decltype(&SSL_CTX_free)> made(SSL_CTX_new(TLS_client_method()), SSL_CTX_free);
  if (!made || SSL_CTX_ctrl(made.get(), SSL_CTRL_SET_MIN_PROTO_VERSION, TLS1_2_VERSION, nullptr) != 1)
    throw ChannelFailure("TLS cannot be set up: " + tls_message(), true);
  if (ca_file.empty()) {
    trust_system_roots(made.get());
  } else if (SSL_CTX_load_verify_file(made.get(), ca_file.c_str()) != 1) {
    throw ChannelFailure(fmt::format("no certificate can be read from {}", ca_file), true);
  }
  SSL_CTX_set_verify(made.get(), SSL_VERIFY_PEER, nullptr);
  // Many servers close without TLS's farewell. HTTP's own framing tells whether the reply is whole.
  SSL_CTX_set_options(made.get(), SSL_OP_IGNORE_UNEXPECTED_EOF);
  context = made.release();
  return context;
}

bool expect_peer(SSL* tls, const std::string& host) {
  if (is_address_literal(host)) return X509_VERIFY_PARAM_set1_ip_asc(SSL_get0_param(tls), host.c_str()) == 1;
  SSL_set_hostflags(tls, X509_CHECK_FLAG_NO_PARTIAL_WILDCARDS);
  std::string name = host;
  return SSL_set1_host(tls, name.c_str()) == 1 &&
         SSL_ctrl(tls, SSL_CTRL_SET_TLSEXT_HOSTNAME, TLSEXT_NAMETYPE_host_name, name.data()) == 1;
}

}  // namespace

bool Channel::await(int descriptor, short events, Deadline until) const {
  while (true) {
    const Deadline now = Clock::now();
    if (now >= deadline_)
      throw ChannelFailure(fmt::format("no complete reply within {}", format_duration(terms_.timeout)));
    const auto left = std::chrono::ceil<milliseconds>(std::min(until, deadline_) - now);
    std::array<pollfd, 2> watched{{{descriptor, events, 0}, {terms_.cancel_descriptor, POLLIN, 0}}};
    const auto wait = static_cast<int>(std::clamp(left, milliseconds(0), milliseconds(60'000)).count());
    if (poll(watched.data(), watched.size(), wait) < 0 && errno != EINTR) throw ChannelFailure(system_message(errno));
    if (watched[1].revents != 0) throw ChannelFailure("interrupted", true);
    if (watched[0].revents != 0) return true;
    if (until < deadline_ && Clock::now() >= until) return false;
  }
}

void Channel::connect(const std::string& host, std::uint16_t port) {
  auto pending = look_up(host, port);
  while (pending.wait_for(milliseconds(50)) != std::future_status::ready) await(-1, 0, Clock::now());
  const Addresses addresses = pending.get();
  if (addresses.error != 0) throw ChannelFailure(fmt::format("{}: {}", host, gai_strerror(addresses.error)));
  int error = 0;
  for (const addrinfo* address = addresses.first.get(); address != nullptr; address = address->ai_next) {
    close();
    socket_ = open_stream_socket(address->ai_family);
    if (socket_ < 0 || (::connect(socket_, address->ai_addr, address->ai_addrlen) != 0 && errno != EINPROGRESS)) {
      error = errno;
      continue;
    }
    error = ETIMEDOUT;
    socklen_t size = sizeof error;
    if (await(socket_, POLLOUT, address->ai_next != nullptr ? Clock::now() + time_for_an_address : deadline_))
      getsockopt(socket_, SOL_SOCKET, SO_ERROR, &error, &size);
    if (error != 0) continue;
    const int on = 1;
    setsockopt(socket_, IPPROTO_TCP, TCP_NODELAY, &on, sizeof on);
    return;
  }
  throw ChannelFailure(system_message(error));
}

void Channel::await_tls(int result) const {
  const int error = SSL_get_error(tls_, result);
  if (error == SSL_ERROR_WANT_READ || error == SSL_ERROR_WANT_WRITE) {
    await(socket_, error == SSL_ERROR_WANT_READ ? POLLIN : POLLOUT, deadline_);
    return;
  }
  if (const long verdict = SSL_get_verify_result(tls_); verdict != X509_V_OK) {
    throw ChannelFailure(fmt::format("its certificate cannot be trusted: {}", X509_verify_cert_error_string(verdict)),
                         true);
  }
  throw ChannelFailure("TLS: " + tls_message());
}

void Channel::start_tls(const std::string& host, const std::string& ca_file) {
  tls_ = SSL_new(tls_context(ca_file));
  if (tls_ == nullptr || !expect_peer(tls_, host) || SSL_set_fd(tls_, socket_) != 1)
    throw ChannelFailure("TLS cannot be set up: " + tls_message(), true);
  while (true) {
    ERR_clear_error();
    const int result = SSL_connect(tls_);
    if (result == 1) return;
    await_tls(result);
  }
}

void Channel::write(std::string_view bytes) {
  while (!bytes.empty()) {
    await(socket_, POLLOUT, deadline_);
    std::size_t count = 0;
    if (tls_ != nullptr) {
      ERR_clear_error();
      if (const int result = SSL_write_ex(tls_, bytes.data(), bytes.size(), &count); result != 1) await_tls(result);
    } else if (const ssize_t sent = ::send(socket_, bytes.data(), bytes.size(), MSG_NOSIGNAL); sent >= 0) {
      count = static_cast<std::size_t>(sent);
    } else if (errno != EAGAIN && errno != EINTR) {
      throw ChannelFailure(system_message(errno));
    }
    bytes.remove_prefix(count);
  }
}

std::size_t Channel::read(std::span<char> space) {
  while (tls_ != nullptr) {
    // A peer that never pauses must not outlast the deadline.
    await(-1, 0, Clock::now());
    ERR_clear_error();
    std::size_t count = 0;
    const int result = SSL_read_ex(tls_, space.data(), space.size(), &count);
    if (result == 1 || SSL_get_error(tls_, result) == SSL_ERROR_ZERO_RETURN) return count;
    await_tls(result);
  }
  while (true) {
    await(socket_, POLLIN, deadline_);
    const ssize_t count = recv(socket_, space.data(), space.size(), 0);
    if (count >= 0) return static_cast<std::size_t>(count);
    if (errno != EAGAIN && errno != EINTR) throw ChannelFailure(system_message(errno));
  }
}

void Channel::close() {
  if (tls_ != nullptr) SSL_free(std::exchange(tls_, nullptr));
  if (socket_ >= 0) ::close(std::exchange(socket_, -1));
}

}  // namespace sandlot::net
