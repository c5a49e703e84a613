#pragma once

#include <cstdint>
#include <memory>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "base/time.hpp"

namespace sandlot::net {

using Headers = std::vector<std::pair<std::string, std::string>>;

/// The first header of that name, whatever its case; empty if there is none.
std::string_view header(const Headers& headers, std::string_view name);

struct Request {
  std::string method;
  std::string path;   ///< As sent, still percent-encoded
  std::string query;  ///< As sent, without the "?"
  Headers headers;
  std::string body;
  /// The body was over the server's limit and was left unread. The connection closes after the reply.
  bool body_too_large = false;
  /// "http" or "https" if the target was a whole URL, as a proxy gets it. Its host is then in the Host header.
  std::string scheme;
};

struct Tunnel;
struct Upgrade;

struct Response {
  enum class Delivery : std::uint8_t {
    send,
    close,  ///< Close the connection unanswered
    hang,   ///< Answer nothing until the client gives up or the server stops
  };

  int status = 200;
  Headers headers;  ///< Content-Length and Connection are added. Date is not, so that replies are reproducible.
  std::string body;
  Delivery delivery = Delivery::send;
  Duration delay{};  ///< Real time to wait before delivery. It holds up no other connection.
  /// Instead of all the above, accepts a request that `asks_for_websocket`.
  std::shared_ptr<const Upgrade> upgrade;
  /// Likewise, takes over the connection of a request to a proxy.
  std::shared_ptr<const Tunnel> tunnel;
};

}  // namespace sandlot::net
