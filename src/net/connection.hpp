#pragma once

#include <atomic>
#include <mutex>
#include <unordered_set>

#include "net/capacity.hpp"
#include "net/server.hpp"
#include "net/sockets.hpp"
#include "net/tunnel/carrier.hpp"

namespace sandlot::net {

/// The open connections of one server. It must outlive their io_context. For use inside this folder.
class Connections {
 public:
  Connections(Server::Handler handler, Duration client_timeout);

  /// Answers the socket's requests until either side closes it. A full server first drops the client that has kept it
  /// waiting longest, and with none such turns this one away.
  void serve(Socket socket);

  /// Ends those whose clients have taken too long. Sweeping now and then spares each request a timer.
  void drop_overdue();

  /// From now on no request reaches the handler.
  void stop() { stopped_ = true; }
  bool stopped() const { return stopped_; }
  /// Whether any is running the handler or writing.
  bool any_replying();
  Server::Load load();
  void stop_keeping_alive() { keeps_alive_ = false; }
  /// Must come before the io_context is destroyed.
  void end_tunnels() { carrier_.stop(); }

 private:
  class Connection;

  void open_websocket(Socket socket, const Request& request, Upgrade upgrade);
  void open_tunnel(Socket socket, const Request& request, std::string_view early, const Tunnel& tunnel);

  bool make_room(bool has_descriptors);
  /// Drops those that have held their buffers longest, until the rest are within the capacity.
  void shed_buffers();

  const Capacity capacity_ = find_capacity();
  std::atomic<std::size_t> buffered_bytes_ = 0;
  Server::Handler handler_;
  Duration client_timeout_;
  std::atomic<bool> stopped_ = false;
  std::atomic<bool> keeps_alive_ = true;
  std::atomic<std::size_t> websockets_ = 0;
  std::mutex mutex_;
  std::unordered_set<Connection*> open_;
  Carrier carrier_;
};

}  // namespace sandlot::net
