#pragma once

#include <cstddef>
#include <functional>
#include <mutex>
#include <span>
#include <vector>

#include "net/redis.hpp"

namespace sandlot::net {

/// Sends the commands of several threads in one round trip, which spares both ends most of their system calls. A thread
/// that finds few under way sends its own at once; the others queue, and the first of them then sends all of theirs.
/// For use inside this folder.
class RedisBatcher {
 public:
  using Exchange = std::function<std::vector<RedisReply>(std::span<const RedisCommand>)>;

  explicit RedisBatcher(Exchange exchange) : exchange_(std::move(exchange)) {}

  /// Throws what the exchange threw, on whichever thread that was.
  RedisReply run(const RedisCommand& command);

 private:
  struct Waiter;

  void send_with_queued(Waiter& own);

  const Exchange exchange_;
  std::mutex mutex_;
  std::vector<Waiter*> queue_;
  std::size_t under_way_ = 0;
};

}  // namespace sandlot::net
