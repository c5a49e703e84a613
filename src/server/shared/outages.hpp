#pragma once

#include <condition_variable>
#include <mutex>
#include <set>
#include <string>
#include <string_view>
#include <thread>

#include "net/redis.hpp"

namespace sandlot::server::shared {

/// The worlds that an outage has hit on this replica, until Redis has been told. It keeps trying by itself. Safe to use
/// from several threads.
class Outages {
 public:
  explicit Outages(net::Redis& redis);

  /// A mirror is left out: its journal is its source's alone, which sends again what is missing.
  void note(std::string_view world);
  /// Once it has returned, Redis knows of all that was noted before. Throws Unavailable.
  void report();

 private:
  void keep_trying(const std::stop_token& stop);

  net::Redis& redis_;
  std::mutex reporting_;  ///< Comes before `mutex_`
  std::mutex mutex_;
  std::condition_variable_any noted_;
  std::set<std::string, std::less<>> worlds_;
  std::size_t under_way_ = 0;
  std::jthread thread_;
};

}  // namespace sandlot::server::shared
