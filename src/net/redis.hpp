#pragma once

#include <chrono>
#include <cstdint>
#include <functional>
#include <memory>
#include <stop_token>
#include <string>
#include <string_view>
#include <vector>

#include "base/time.hpp"

namespace sandlot::net {

struct RedisReply {
  std::string text;  ///< Empty for a nil
  std::int64_t integer = 0;
  std::vector<RedisReply> items;
  bool is_error = false;
  bool was_resent = false;  ///< An earlier sending of the command may have been carried out
};

/// Lua, which is sent whole only to a server that lacks it.
struct RedisScript {
  explicit RedisScript(std::string lua);

  std::string source;
  std::string digest;
};

/// It is sent again if its reply is lost, so carrying it out twice must do no harm.
struct RedisCommand {
  const RedisScript* script = nullptr;
  std::vector<std::string_view> keys;  ///< Only for a script
  std::vector<std::string_view> words;
  /// Its caller must learn whether it was carried out, so a lost reply is worth a moment's wait for the server.
  bool is_write = false;
};

/// A pool of connections to one Redis, each opened when it is first needed. Safe to use from several threads.
///
/// Whatever keeps a command from being answered, an error reply too, throws Unavailable within about three seconds.
/// While the server is away, one caller at a time looks for it and the others fail at once. No message has the
/// password.
class Redis {
 public:
  using Instant = std::chrono::steady_clock::time_point;

  /// `url` is redis://[[USER]:PASSWORD@]HOST[:PORT][/DATABASE], or rediss:// for TLS, which trusts `ca_file` or else
  /// the system's certificates. Throws InvalidInput.
  Redis(std::string_view url, std::string ca_file);
  ~Redis();
  Redis(const Redis&) = delete;
  Redis& operator=(const Redis&) = delete;

  RedisReply run(const RedisCommand& command);
  /// In one round trip, and not as a transaction.
  std::vector<RedisReply> run_all(const std::vector<RedisCommand>& commands);

  /// The server's clock, on which all of its clients agree. It means nothing before the first reply.
  Time now() const;
  /// When a command was last answered after one had failed.
  Instant recovered_at() const;

  /// Calls `hear` with each message of the channel until it is stopped. What is said during an outage is missed.
  void listen(std::string_view channel, const std::function<void(const std::string&)>& hear,
              const std::stop_token& stop);

 private:
  class Pool;
  std::unique_ptr<Pool> pool_;
};

}  // namespace sandlot::net
