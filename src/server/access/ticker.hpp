#pragma once

#include <condition_variable>
#include <functional>
#include <mutex>
#include <stop_token>
#include <thread>
#include <utility>

#include "base/time.hpp"

namespace sandlot::server {

/// Does a chore after each `period`, until the thread that is returned is destroyed. The chore must not throw.
inline std::jthread every(Duration period, std::function<void()> chore) {
  return std::jthread([period, chore = std::move(chore)](const std::stop_token& stop) {
    std::mutex mutex;
    std::condition_variable_any never;
    std::unique_lock lock(mutex);
    while (!never.wait_for(lock, stop, period, [&] { return stop.stop_requested(); })) chore();
  });
}

}  // namespace sandlot::server
