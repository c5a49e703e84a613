#include "server/shared/outages.hpp"

#include <utility>
#include <vector>

#include "server/log.hpp"
#include "server/shared/world_log.hpp"
#include "server/site.hpp"

namespace sandlot::server::shared {
namespace {

constexpr std::chrono::milliseconds pause_between_tries{50};

}  // namespace

Outages::Outages(net::Redis& redis)
    : redis_(redis), thread_([this](const std::stop_token& stop) { keep_trying(stop); }) {}

void Outages::note(std::string_view world) {
  if (is_attached(world)) return;
  const std::scoped_lock lock(mutex_);
  worlds_.emplace(world);
  noted_.notify_one();
}

void Outages::report() {
  if (const std::scoped_lock lock(mutex_); worlds_.empty() && under_way_ == 0) return;
  const std::scoped_lock reporting(reporting_);
  std::unique_lock lock(mutex_);
  auto taken = std::exchange(worlds_, {});
  under_way_ = taken.size();
  lock.unlock();
  try {
    WorldLog::mark_outage(redis_, {taken.begin(), taken.end()});
  } catch (const std::exception&) {
    lock.lock();
    worlds_.merge(taken);
    under_way_ = 0;
    throw;
  }
  for (const std::string& world : taken) log_event(LogLevel::warn, "world_hit_by_outage", {{"world", world}});
  lock.lock();
  under_way_ = 0;
}

/// Once it is to stop, it tries one more time.
void Outages::keep_trying(const std::stop_token& stop) {
  while (true) {
    if (std::unique_lock lock(mutex_); !noted_.wait(lock, stop, [this] { return !worlds_.empty(); })) return;
    try {
      report();
    } catch (const std::exception&) {
      if (stop.stop_requested()) return;
      std::this_thread::sleep_for(pause_between_tries);
    }
  }
}

}  // namespace sandlot::server::shared
