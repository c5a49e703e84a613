#include "net/redis/batcher.hpp"

#include <condition_variable>
#include <exception>
#include <memory>
#include <utility>

namespace sandlot::net {
namespace {

/// So that the server has the next to work on while one's replies are handed out.
constexpr std::size_t max_under_way = 2;

}  // namespace

struct RedisBatcher::Waiter {
  enum class Turn : std::uint8_t { waits, sends, is_answered };

  struct Bell {
    std::mutex mutex;
    std::condition_variable rung;
  };

  static std::shared_ptr<Bell> own_bell() {
    thread_local const auto kept = std::make_shared<Bell>();
    return kept;
  }

  void wake(Turn next) {
    // The waiter is gone once it has seen its turn. Rung under the lock, it would wake only to wait for that.
    const std::shared_ptr<Bell> held = bell;
    std::unique_lock lock(held->mutex);
    turn = next;
    lock.unlock();
    held->rung.notify_one();
  }

  Turn await() {
    std::unique_lock lock(bell->mutex);
    bell->rung.wait(lock, [this] { return turn != Turn::waits; });
    return turn;
  }

  const RedisCommand& command;
  RedisReply reply;
  std::exception_ptr failure;
  std::shared_ptr<Bell> bell = own_bell();
  Turn turn = Turn::waits;
};

RedisReply RedisBatcher::run(const RedisCommand& command) {
  Waiter own{command};
  std::unique_lock lock(mutex_);
  const bool queues = under_way_ == max_under_way;
  if (queues) {
    queue_.push_back(&own);
  } else {
    ++under_way_;
  }
  lock.unlock();
  if (!queues || own.await() == Waiter::Turn::sends) send_with_queued(own);
  if (own.failure) std::rethrow_exception(own.failure);
  return std::move(own.reply);
}

void RedisBatcher::send_with_queued(Waiter& own) {
  std::unique_lock lock(mutex_);
  const std::vector<Waiter*> others = std::exchange(queue_, {});
  lock.unlock();
  try {
    std::vector<RedisCommand> commands{own.command};
    for (const Waiter* other : others) commands.push_back(other->command);
    std::vector<RedisReply> replies = exchange_(commands);
    own.reply = std::move(replies.front());
    for (std::size_t at = 0; at < others.size(); ++at) others[at]->reply = std::move(replies[at + 1]);
  } catch (const std::exception&) {
    own.failure = std::current_exception();
  }

  lock.lock();
  Waiter* next = queue_.empty() ? nullptr : queue_.front();
  if (next != nullptr) {
    queue_.erase(queue_.begin());
  } else {
    --under_way_;
  }
  lock.unlock();
  if (next != nullptr) next->wake(Waiter::Turn::sends);
  for (Waiter* other : others) {
    other->failure = own.failure;
    other->wake(Waiter::Turn::is_answered);
  }
}

}  // namespace sandlot::net
