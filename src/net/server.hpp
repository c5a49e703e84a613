#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <memory>
#include <string>

#include "net/http.hpp"

namespace sandlot::net {

inline constexpr std::size_t max_body_bytes = 16UL << 20U;
inline constexpr std::size_t max_header_bytes = 64UL << 10U;

struct ServerOptions {
  std::string host = "127.0.0.1";
  std::uint16_t port = 0;  ///< 0 picks a free one
  unsigned threads = 2;
  /// How long a client may idle, take to send one request, or leave a reply unread, before it is disconnected.
  Duration client_timeout = std::chrono::hours{1};
};

/// An HTTP/1.1 server on threads of its own. It accepts requests from construction to destruction.
class Server {
 public:
  /// Called on several threads at once. If it throws, the client gets a 500 and the server carries on.
  using Handler = std::function<Response(const Request&)>;

  /// Throws SystemFailure if it cannot listen.
  Server(const ServerOptions& options, Handler handler);
  /// Stops accepting, gives replies that are being written a moment to finish, and closes every connection.
  ~Server();
  Server(const Server&) = delete;
  Server& operator=(const Server&) = delete;

  /// "http://127.0.0.1:8000", with the real port. A wildcard host is given as loopback.
  std::string url() const;

  struct Load {
    std::size_t connections = 0;
    std::size_t requests = 0;  ///< From their first byte to their reply's last. One that is left to hang does not count
    std::size_t websockets = 0;
  };
  Load load() const;

  /// From now on each reply closes its connection, so that clients connect anew.
  void stop_keeping_alive();
  /// New connections are refused from now on. Those that are open are still served.
  void stop_accepting();

 private:
  class Listener;
  std::unique_ptr<Listener> listener_;
};

}  // namespace sandlot::net
