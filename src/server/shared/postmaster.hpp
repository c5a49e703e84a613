#pragma once

#include <chrono>
#include <condition_variable>
#include <map>
#include <memory>
#include <mutex>
#include <optional>
#include <string>
#include <thread>
#include <vector>

#include "net/redis.hpp"

namespace sandlot::server::shared {

class SharedCourier;

/// Has couriers make their rounds: when they ask to, and when Redis has news of their world. Its threads start when
/// they are first needed. Safe to use from several threads, and its lock comes after all others.
class Postmaster {
 public:
  explicit Postmaster(net::Redis& redis) : redis_(redis) {}

  /// The courier makes a round at once, and then for as long as it has a reason to.
  void attend(const std::shared_ptr<SharedCourier>& courier);
  /// Each courier hands on what it has not delivered, and no round follows.
  void stop();

 private:
  using Clock = std::chrono::steady_clock;
  using Key = std::pair<std::string, const SharedCourier*>;  ///< Starts with the world's id
  using Timetable = std::multimap<Clock::time_point, Key>;

  struct Attended {
    std::shared_ptr<SharedCourier> courier;
    std::optional<Timetable::iterator> due;  ///< Empty during a round
    bool is_asked_again = false;
  };

  void hurry(const Key& key, Attended& attended);
  void hear_of(const std::string& world);
  void work(const std::stop_token& stop);

  net::Redis& redis_;
  std::mutex mutex_;
  std::condition_variable_any wake_;
  std::map<Key, Attended> attended_;
  Timetable timetable_;
  bool stopped_ = false;
  std::vector<std::jthread> threads_;
};

}  // namespace sandlot::server::shared
