#pragma once

#include <chrono>
#include <condition_variable>
#include <cstdint>
#include <mutex>
#include <string>
#include <string_view>
#include <thread>
#include <vector>

namespace sandlot::cli {

/// A live line at the foot of a terminal that tells which trials are running. Elsewhere it shows nothing.
class Progress {
 public:
  /// `total` is 0 if it is not known.
  explicit Progress(std::int64_t total);
  ~Progress();
  Progress(const Progress&) = delete;
  Progress& operator=(const Progress&) = delete;

  void start(std::string title);
  void finish(const std::string& title);
  /// Prints whole lines that stay.
  void print_above(std::string_view lines);

 private:
  struct Running {
    std::string title;
    std::chrono::steady_clock::time_point since;
  };

  void animate(const std::stop_token& stop);
  std::string line(std::size_t frame) const;

  const std::int64_t total_;
  const bool live_;
  std::mutex mutex_;
  std::int64_t finished_ = 0;
  std::vector<Running> running_;
  std::jthread animator_;
};

}  // namespace sandlot::cli
