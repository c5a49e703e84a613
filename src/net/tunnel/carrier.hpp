#pragma once

#include <array>
#include <condition_variable>
#include <cstddef>
#include <functional>
#include <memory>
#include <mutex>
#include <string>

#include "net/tunnel.hpp"

namespace sandlot::net {

/// Carries one server's tunnels, each on a thread of its own. For use inside this folder.
class Carrier {
 public:
  /// Takes over a socket, and answers its requests with the handler. Called on a tunnel's thread.
  using Serve = std::function<void(int socket, std::function<Response(const Request&)> handler)>;

  /// Throws SystemFailure.
  Carrier();
  ~Carrier();
  Carrier(const Carrier&) = delete;
  Carrier& operator=(const Carrier&) = delete;

  /// Takes over the client's socket. `early` is what it sent after the request.
  void carry(int client, Request request, std::string early, Tunnel tunnel, Serve serve);

  /// Ends every tunnel. Once it has returned, none calls `serve`.
  void stop();

 private:
  std::array<int, 2> stop_event_;  ///< The first becomes readable when the second is shut down
  std::mutex mutex_;
  std::condition_variable ended_;
  std::size_t running_ = 0;
};

}  // namespace sandlot::net
