#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

#include "net/outbound.hpp"

/// Where an outbound request goes, and through which proxy. For use inside this folder.
namespace sandlot::net {

struct Destination {
  bool tls = false;
  std::string host;  ///< In lower case, without brackets
  std::uint16_t port = 0;
  std::string authority;  ///< For the Host header
  std::string target;     ///< The path and query
  std::string userinfo;   ///< Decoded

  std::string origin() const { return (tls ? "https://" : "http://") + authority; }
  bool has_origin_of(const Destination& other) const {
    return tls == other.tls && host == other.host && port == other.port;
  }
};

/// The error never repeats the URL, which may hold a password.
Result<Destination> parse_destination(std::string_view url);

/// The destination that a Location header names.
Result<Destination> follow(const Destination& from, std::string_view location);

/// Nothing for a direct connection.
Result<std::optional<Destination>> proxy_for(const Destination& destination, const OutboundTerms& terms);

class Channel;

/// On a channel to the proxy, asks for the way to the destination. Throws ChannelFailure.
void open_tunnel(Channel& channel, const Destination& proxy, const Destination& destination);

bool is_address_literal(const std::string& host);

}  // namespace sandlot::net
