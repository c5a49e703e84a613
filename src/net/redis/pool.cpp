#include <fmt/core.h>

#include <algorithm>
#include <atomic>
#include <condition_variable>
#include <mutex>
#include <optional>
#include <thread>
#include <utility>

#include "base/encoding.hpp"
#include "base/hash.hpp"
#include "base/text.hpp"
#include "base/unavailable.hpp"
#include "net/redis.hpp"
#include "net/redis/batcher.hpp"
#include "net/redis/link.hpp"

namespace sandlot::net {
namespace {

using namespace std::chrono_literals;
using Clock = std::chrono::steady_clock;
using Link = std::unique_ptr<RedisLink>;

/// For a server that went away with a write.
constexpr Duration patience = 750ms;
constexpr Duration pause_between_tries = 20ms;
/// How long a caller waits to hear what another's look for the server finds.
constexpr Duration time_for_a_look = 100ms;
/// A subscriber cannot tell a silent channel from a dead connection, so it starts anew.
constexpr Duration max_listening_silence = 30s;
constexpr Duration pause_before_listening = 200ms;
constexpr std::size_t max_batched_bytes = 65'536;
constexpr std::size_t max_shown_error = 200;

/// One that is full is the right one, and would only be made fuller by a new connection for each refusal.
bool may_be_wrong_server(const RedisReply& reply) { return reply.is_error && !reply.text.starts_with("OOM"); }

}  // namespace

RedisScript::RedisScript(std::string lua) : source(std::move(lua)), digest(to_hex(sha1(source))) {}

class Redis::Pool {
 public:
  explicit Pool(RedisAddress server) : address(std::move(server)) {}

  /// An error reply is returned like any other.
  std::vector<RedisReply> run(std::span<const RedisCommand> commands) {
    const bool has_write = std::ranges::any_of(commands, &RedisCommand::is_write);
    Link link = take();
    std::optional<Instant> last_try;
    while (true) {
      const Instant began = Clock::now();
      try {
        if (!link) link = open();
        std::vector<RedisReply> replies = link->exchange(commands);
        for (RedisReply& reply : replies) {
          if (reply.is_error && last_try && reply.text.starts_with("LOADING")) throw ChannelFailure(reply.text);
          reply.was_resent = last_try.has_value();
        }
        if (std::ranges::any_of(replies, may_be_wrong_server)) {
          // After a failover, the name may lead to another server.
          forget_links();
          return replies;
        }
        const std::scoped_lock lock(mutex_);
        if (std::exchange(has_failed_, false)) recovered_at = Clock::now();
        idle_.push_back(std::move(link));
        return replies;
      } catch (const ChannelFailure& failure) {
        link.reset();
        if (!last_try) {
          forget_links();
          last_try = Clock::now() + (has_write ? patience : Duration());
          continue;
        }
        note_absence(failure.what(), began);
        if (Clock::now() >= *last_try) fail(failure.what());
        std::this_thread::sleep_for(pause_between_tries);
      }
    }
  }

  void require_success(const RedisReply& reply) const {
    if (reply.is_error) fail(reply.text);
  }

  const RedisAddress address;
  RedisBatcher batcher{[this](std::span<const RedisCommand> commands) { return run(commands); }};
  std::atomic<Duration> clock_offset;
  std::atomic<Instant> recovered_at;

 private:
  [[noreturn]] void fail(std::string_view cause) const {
    const bool is_cluster = cause.starts_with("MOVED") || cause.starts_with("ASK ");
    throw Unavailable(fmt::format("Redis at {} port {} cannot be used: {}", address.host, address.port,
                                  is_cluster ? "it is one shard of a cluster, and Sandlot follows no redirection"
                                             : printable(abbreviate(cause, max_shown_error))));
  }

  Link open() {
    auto link = std::make_unique<RedisLink>(address);
    clock_offset = link->clock_offset();
    const std::scoped_lock lock(mutex_);
    absence_.clear();
    return link;
  }

  Link take() {
    std::unique_lock lock(mutex_);
    if (!absence_.empty()) {
      looked_.wait_for(lock, time_for_a_look, [&] { return !is_looking_; });
      if (!absence_.empty() && (is_looking_ || Clock::now() < next_look_)) fail(absence_);
    }
    if (!idle_.empty()) {
      Link link = std::move(idle_.back());
      idle_.pop_back();
      return link;
    }
    const bool looks = !absence_.empty();
    is_looking_ = is_looking_ || looks;
    lock.unlock();
    const auto end_look = [&](Pool*) {
      const std::scoped_lock again(mutex_);
      is_looking_ = false;
      looked_.notify_all();
    };
    const std::unique_ptr<Pool, decltype(end_look)> look(looks ? this : nullptr, end_look);
    const Instant began = Clock::now();
    try {
      return open();
    } catch (const ChannelFailure& failure) {
      note_absence(failure.what(), began);
      fail(failure.what());
    }
  }

  /// What broke one has most likely broken all.
  void forget_links() {
    const std::scoped_lock lock(mutex_);
    has_failed_ = true;
    idle_.clear();
  }

  /// A look that took long is not repeated at once, so that those who queue behind one another do not each wait.
  void note_absence(std::string_view cause, Instant began) {
    const Instant now = Clock::now();
    const std::scoped_lock lock(mutex_);
    has_failed_ = true;
    idle_.clear();
    absence_ = cause;
    next_look_ = now - began > time_for_a_look ? now + 2 * time_for_a_look : now;
  }

  std::mutex mutex_;
  std::condition_variable looked_;
  std::vector<Link> idle_;
  bool has_failed_ = false;
  std::string absence_;  ///< Why the server was last not to be had; empty once it has been reached
  bool is_looking_ = false;
  Instant next_look_;
};

Redis::Redis(std::string_view url, std::string ca_file)
    : pool_(std::make_unique<Pool>(parse_redis_url(url, std::move(ca_file)))) {}

Redis::~Redis() = default;

RedisReply Redis::run(const RedisCommand& command) {
  // What is long to send or to answer would hold up the rest of a batch.
  const bool is_short_write = command.is_write && std::ranges::all_of(command.words, [](std::string_view word) {
                                return word.size() <= max_batched_bytes;
                              });
  RedisReply reply = is_short_write ? pool_->batcher.run(command) : std::move(pool_->run({&command, 1}).front());
  pool_->require_success(reply);
  return reply;
}

std::vector<RedisReply> Redis::run_all(const std::vector<RedisCommand>& commands) {
  if (commands.empty()) return {};
  std::vector<RedisReply> replies = pool_->run(commands);
  for (const RedisReply& reply : replies) pool_->require_success(reply);
  return replies;
}

Time Redis::now() const {
  return Time(std::chrono::floor<Duration>(Clock::now().time_since_epoch()) + pool_->clock_offset.load());
}

Redis::Instant Redis::recovered_at() const { return pool_->recovered_at; }

void Redis::listen(std::string_view channel, const std::function<void(const std::string&)>& hear,
                   const std::stop_token& stop) {
  const RedisCommand subscribe{.words = {"SUBSCRIBE", channel}};
  while (!stop.stop_requested()) {
    try {
      RedisLink link(pool_->address);
      const std::stop_callback on_stop(stop, [&] { link.interrupt(); });
      if (const RedisReply reply = link.exchange({&subscribe, 1}).front(); reply.is_error)
        throw ChannelFailure(reply.text);
      while (true) {
        const RedisReply message = link.receive(max_listening_silence);
        if (message.items.size() == 3) hear(message.items[2].text);
      }
    } catch (const ChannelFailure&) {
      if (!stop.stop_requested()) std::this_thread::sleep_for(pause_before_listening);
    }
  }
}

}  // namespace sandlot::net
