#include "net/server.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <new>
#include <system_error>
#include <thread>
#include <utility>
#include <vector>

#include "base/diagnostic.hpp"
#include "base/text.hpp"
#include "net/connection.hpp"
#include "net/sockets.hpp"

namespace sandlot::net {
namespace {

using namespace std::chrono_literals;
using Acceptor = asio::basic_socket_acceptor<Tcp, Executor>;

constexpr Duration accept_retry_delay = 20ms;
constexpr Duration shutdown_grace = 1s;
/// So that a flood of new connections cannot starve the open ones.
constexpr int max_accepts_in_a_row = 64;

ErrorCode listen(Acceptor& acceptor, const Tcp::endpoint& endpoint) {
  ErrorCode error = open(acceptor, endpoint.protocol());
  if (error || acceptor.set_option(Acceptor::reuse_address(true), error) || acceptor.bind(endpoint, error)) {
    return error;
  }
  return acceptor.listen(Acceptor::max_listen_connections, error);
}

Acceptor make_acceptor(const Executor& executor, const ServerOptions& options) {
  const auto failure = [&](std::string_view cause) {
    return SystemFailure(fmt::format("cannot listen on {} port {}: {}", printable(options.host), options.port, cause));
  };
  const auto endpoints = resolve(executor, options.host, options.port);
  if (!endpoints) throw failure(endpoints.error().message);
  // Only the first: to fall back on another address would hide that a second server has the port.
  Acceptor acceptor(executor);
  if (const ErrorCode error = listen(acceptor, endpoints->front())) throw failure(error.message());
  return acceptor;
}

}  // namespace

/// All threads share one event loop, so that whichever is free serves whichever connection is ready.
class Server::Listener {
 public:
  Listener(const ServerOptions& options, Handler handler)
      : connections_(std::move(handler), options.client_timeout),
        sweep_interval_(std::clamp<Duration>(options.client_timeout / 4, 1ms, 1s)),
        acceptor_(make_acceptor(io_.get_executor(), options)),
        endpoint_(acceptor_.local_endpoint()) {
    await_clients();
    await_sweep();
  }

  ~Listener() {
    connections_.stop();
    stop_accepting();
    const Clock::time_point deadline = from_now(shutdown_grace);
    while (connections_.any_replying() && Clock::now() < deadline) std::this_thread::sleep_for(1ms);
    io_.stop();
    for (std::thread& thread : threads_) thread.join();
    connections_.end_tunnels();
  }

  Listener(const Listener&) = delete;
  Listener& operator=(const Listener&) = delete;

  void start(unsigned thread_count) {
    try {
      while (threads_.size() < thread_count) threads_.emplace_back([this] { work(); });
    } catch (const std::system_error& failure) {
      throw SystemFailure(fmt::format("cannot start {}: {}", count_of(thread_count, "thread"), failure.what()));
    }
  }

  void stop_accepting() {
    is_accepting_ = false;
    // Unlike closing, this is safe while other threads use the acceptor.
    ::shutdown(acceptor_.native_handle(), SHUT_RDWR);
  }

  Connections& connections() { return connections_; }

  std::string url() const {
    const asio::ip::address address = endpoint_.address();
    const bool wildcard = address.is_unspecified();
    if (address.is_v6()) return fmt::format("http://[{}]:{}", wildcard ? "::1" : address.to_string(), endpoint_.port());
    return fmt::format("http://{}:{}", wildcard ? "127.0.0.1" : address.to_string(), endpoint_.port());
  }

 private:
  void work() {
    while (!io_.stopped()) {
      try {
        io_.run();
      } catch (const std::bad_alloc&) {
        continue;  // Unwinding has closed the connection that wanted the memory.
      }
    }
  }

  void await_clients() {
    acceptor_.async_wait(Acceptor::wait_read, [this](const ErrorCode&) { accept(); });
  }

  void accept() {
    if (!is_accepting_) return;
    if (accept_waiting_clients()) {
      await_clients();
    } else {
      accept_later();
    }
  }

  /// False if the system is out of descriptors or memory.
  bool accept_waiting_clients() {
    for (int count = 0; count < max_accepts_in_a_row; ++count) {
      const int descriptor = accept_connection(acceptor_.native_handle());
      if (descriptor < 0) return errno == EAGAIN || errno == EINTR || errno == ECONNABORTED;
      try {
        Socket socket(io_.get_executor());
        if (!adopt(socket, endpoint_.protocol(), descriptor)) connections_.serve(std::move(socket));
      } catch (const std::bad_alloc&) {
        return false;
      }
    }
    return true;
  }

  /// Clients keep their place in the backlog, so the acceptor stays readable and waiting on it would spin.
  void accept_later() {
    retry_.expires_after(accept_retry_delay);
    retry_.async_wait([this](const ErrorCode&) { accept(); });
  }

  void await_sweep() {
    sweep_.expires_after(sweep_interval_);
    sweep_.async_wait([this](const ErrorCode&) {
      connections_.drop_overdue();
      await_sweep();
    });
  }

  Connections connections_;
  std::atomic<bool> is_accepting_ = true;
  Duration sweep_interval_;
  asio::io_context io_;  ///< Destroying it destroys the pending operations, and with them the connections
  Acceptor acceptor_;
  Tcp::endpoint endpoint_;
  Timer retry_{io_.get_executor()};
  Timer sweep_{io_.get_executor()};
  std::vector<std::thread> threads_;
};

Server::Server(const ServerOptions& options, Handler handler) {
  try {
    listener_ = std::make_unique<Listener>(options, std::move(handler));
  } catch (const boost::system::system_error& failure) {
    throw SystemFailure(fmt::format("cannot start a server: {}", failure.code().message()));
  }
  listener_->start(options.threads);
}

Server::~Server() = default;

std::string Server::url() const { return listener_->url(); }

Server::Load Server::load() const { return listener_->connections().load(); }

void Server::stop_keeping_alive() { listener_->connections().stop_keeping_alive(); }

void Server::stop_accepting() { listener_->stop_accepting(); }

}  // namespace sandlot::net
