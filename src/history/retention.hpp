#pragma once

#include <chrono>
#include <cstdint>
#include <functional>
#include <future>
#include <string>
#include <thread>

#include "history/database.hpp"

namespace sandlot {

/// Deletes the finished runs of every project that were started longer ago than `age`, with their journals. A run
/// stays as long as a baseline, pinned or not, came of it or was measured in it. Returns how many went. It works in
/// small transactions, and ends after any of them if `goes_on` says so.
std::int64_t drop_old_runs(const Database& database, std::chrono::days age, const std::function<bool()>& goes_on);

/// While it lives, drops old runs: at once and then every hour, or a minute after a failure.
class Retention {
 public:
  /// Called on another thread, with how many runs went or else why none could.
  using Observer = std::function<void(std::int64_t dropped, const std::string& failure)>;

  Retention(Database database, std::chrono::days age, Observer observer);
  ~Retention();
  Retention(const Retention&) = delete;
  Retention& operator=(const Retention&) = delete;

 private:
  std::promise<void> stop_;
  std::thread thread_;
};

}  // namespace sandlot
