#include "history/postgresql/pool.hpp"

namespace sandlot::postgresql {
namespace {

using namespace std::chrono_literals;
using Clock = std::chrono::steady_clock;

constexpr std::size_t max_connections = 8;
/// A firewall or a failover can end a kept connection without a word.
constexpr auto patience_with_kept = 1s;
constexpr auto pause_after_silence = 1s;

}  // namespace

Pool::Lease Pool::take(const std::function<void(Connection&)>& greet) {
  std::unique_ptr<Connection> connection = admit();
  try {
    try {
      if (connection) {
        connection->set_patience(patience_with_kept);
        greet(*connection);
      }
    } catch (const Unavailable&) {
      connection.reset();
      // The others are no younger.
      const std::scoped_lock lock(mutex_);
      kept_.clear();
    }
    if (!connection) connection = connect(greet);
  } catch (...) {
    give_back(nullptr);
    throw;
  }
  connection->set_patience(address_.patience);
  return Lease(connection.release(), {this});
}

std::unique_ptr<Connection> Pool::admit() {
  std::unique_lock lock(mutex_);
  if (!freed_.wait_for(lock, address_.patience, [&] { return leased_ < max_connections || !silence_.empty(); }))
    throw Unavailable("cannot use " + address_.name + ": all connections to it are busy");
  if (!silence_.empty() && (leased_ > 0 || Clock::now() < next_try_)) throw Unavailable(silence_);
  ++leased_;
  if (kept_.empty() || !silence_.empty()) return nullptr;
  std::unique_ptr<Connection> connection = std::move(kept_.back());
  kept_.pop_back();
  return connection;
}

std::unique_ptr<Connection> Pool::connect(const std::function<void(Connection&)>& greet) {
  try {
    auto connection = std::make_unique<Connection>(address_);
    greet(*connection);
    note_silence({});
    return connection;
  } catch (const Silent& silent) {
    note_silence(silent.what());
    throw;
  } catch (const SystemFailure&) {
    note_silence({});
    throw;
  }
}

void Pool::note_silence(std::string message) {
  const std::scoped_lock lock(mutex_);
  silence_ = std::move(message);
  next_try_ = Clock::now() + pause_after_silence;
  freed_.notify_all();
}

void Pool::give_back(std::unique_ptr<Connection> connection) {
  if (connection) connection->set_patience(patience_with_kept);
  const bool is_sound = connection && connection->roll_back();
  const std::scoped_lock lock(mutex_);
  if (is_sound) kept_.push_back(std::move(connection));
  --leased_;
  freed_.notify_one();
}

}  // namespace sandlot::postgresql
