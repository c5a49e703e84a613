#pragma once

#include <atomic>
#include <chrono>
#include <cstdint>
#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <variant>

#include "net/http.hpp"
#include "net/outbound.hpp"

/// What a server needs in order to be a proxy.
namespace sandlot::net {

class CertificateAuthority;

struct Endpoint {
  std::string host;  ///< In lower case, without brackets or a final dot
  std::uint16_t port = 0;
};

/// Reads "HOST" or "HOST:PORT", where the host is a plain name or an address. Without a port, it has `default_port`.
std::optional<Endpoint> parse_endpoint(std::string_view text, std::uint16_t default_port);

/// When bytes last passed through a tunnel. The epoch stands for never.
struct Traffic {
  using Moment = std::chrono::steady_clock::time_point;

  std::atomic<Moment> last_sent{};
  std::atomic<Moment> last_received{};
};

/// What a `Response` holds to take over the connection of a request to a proxy.
struct Tunnel {
  /// The server answers the requests inside a CONNECT itself. If the client starts TLS, it poses as the host.
  struct Interception {
    std::shared_ptr<const CertificateAuthority> authority;
    std::function<Response(const Request&)> handler;  ///< Kept until the last request has been answered
  };
  /// The bytes inside a CONNECT go to the host as they are. Any other request is sent on, as the last on its
  /// connection.
  struct Passage {
    OutboundTerms terms;               ///< Of reaching the host, through a further proxy if they name one
    std::shared_ptr<Traffic> traffic;  ///< Kept until the tunnel closes
  };

  Endpoint target;
  std::variant<Interception, Passage> way;
};

}  // namespace sandlot::net
