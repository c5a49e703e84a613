#pragma once

#include <cstdint>
#include <memory>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "net/outbound/channel.hpp"
#include "net/redis.hpp"

struct redisReader;

/// One connection to Redis. For use inside this folder.
namespace sandlot::net {

struct RedisAddress {
  bool tls = false;
  std::string host;
  std::uint16_t port = 0;
  std::string user;
  std::string password;
  std::string database;
  std::string ca_file;
};

/// Throws InvalidInput, which never repeats the URL.
RedisAddress parse_redis_url(std::string_view url, std::string ca_file);

/// Every member throws ChannelFailure, after which the link is of no more use.
class RedisLink {
 public:
  /// Connects, signs in and reads the server's clock.
  explicit RedisLink(const RedisAddress& address);

  /// The server's time, less this machine's steady clock.
  Duration clock_offset() const { return clock_offset_; }

  std::vector<RedisReply> exchange(std::span<const RedisCommand> commands);
  /// `silence` is how long the server may send nothing.
  RedisReply receive(Duration silence);
  /// Makes a `receive` on another thread fail.
  void interrupt() const;

 private:
  void send(std::string_view bytes);

  OutboundTerms terms_;
  Channel channel_;
  std::unique_ptr<redisReader, void (*)(redisReader*)> reader_;
  Duration clock_offset_{};
};

}  // namespace sandlot::net
