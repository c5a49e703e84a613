#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <map>
#include <string>

#include "base/result.hpp"
#include "base/time.hpp"
#include "net/http.hpp"

/// Requests to other people's servers.
namespace sandlot::net {

struct Outgoing {
  std::string method = "GET";
  std::string url;  ///< http or https
  Headers headers;
  std::string body;
};

struct OutboundTerms {
  /// Where https_proxy, http_proxy, all_proxy and no_proxy are looked up, in lower case and then in upper.
  std::map<std::string, std::string, std::less<>> environment;
  Duration timeout = std::chrono::seconds(30);  ///< For everything, from the name's look-up to the last redirect
  std::size_t max_reply_bytes = 32UL << 20U;
  int cancel_descriptor = -1;  ///< The request is given up once this is readable
};

struct NoReply {
  enum class Kind : std::uint8_t {
    unsent,    ///< The server has seen nothing of the request
    lost,      ///< It may have been carried out
    hopeless,  ///< Trying again would end the same way: a bad URL or certificate, say, or cancellation
  };

  Kind kind = Kind::hopeless;
  std::string message;
};

/// Sends one request and waits for the reply, whatever its status. The server's certificate must be for its name, and
/// trusted by the system or by SSL_CERT_FILE or SSL_CERT_DIR. A redirect is followed only within the same scheme, host
/// and port, so that no credential goes elsewhere. Safe to call from several threads. SIGPIPE must be ignored.
Result<Response, NoReply> send(const Outgoing& request, const OutboundTerms& terms);

}  // namespace sandlot::net
