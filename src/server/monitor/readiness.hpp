#pragma once

#include <chrono>
#include <condition_variable>
#include <functional>
#include <list>
#include <mutex>
#include <string>
#include <thread>
#include <utility>
#include <vector>

namespace sandlot::server {

/// Keeps asking each store whether it is there, on a thread for each, so that whoever wants to know never waits for
/// one. Safe to use from several threads.
class Readiness {
 public:
  /// Throws unless the store answers.
  using Ping = std::function<void()>;

  Readiness() = default;
  ~Readiness();
  Readiness(const Readiness&) = delete;
  Readiness& operator=(const Readiness&) = delete;

  /// The first ping is over when it returns.
  void watch(std::string name, Ping ping);

  /// By name, whether each is up. One whose answer is overdue is not.
  std::vector<std::pair<std::string, bool>> stores() const;

 private:
  struct Store {
    std::string name;
    Ping ping;
    bool is_up = true;
    std::chrono::steady_clock::time_point answered;
    std::thread thread;
  };

  void ask(Store& store);
  /// False once it is to stop.
  bool pause();

  mutable std::mutex mutex_;
  std::condition_variable stopping_;
  bool is_stopping_ = false;
  std::list<Store> stores_;
};

}  // namespace sandlot::server
