#include "server/shared/postmaster.hpp"

#include <utility>

#include "base/unavailable.hpp"
#include "server/shared/shared_courier.hpp"

namespace sandlot::server::shared {
namespace {

/// A round is mostly a wait for Redis.
constexpr std::size_t workers = 4;

}  // namespace

void Postmaster::attend(const std::shared_ptr<SharedCourier>& courier) {
  const Key key{courier->world_id(), courier.get()};
  const std::scoped_lock lock(mutex_);
  if (stopped_) return;
  const auto [found, is_new] = attended_.try_emplace(key, Attended{courier});
  if (is_new) found->second.due = timetable_.emplace(Clock::time_point::max(), key);
  hurry(key, found->second);
  if (!threads_.empty()) return;
  threads_.emplace_back([this](const std::stop_token& stop) {
    redis_.listen(news_channel, [this](const std::string& world) { hear_of(world); }, stop);
  });
  while (threads_.size() <= workers) threads_.emplace_back([this](const std::stop_token& stop) { work(stop); });
}

void Postmaster::hurry(const Key& key, Attended& attended) {
  const auto now = Clock::now();
  if (!attended.due) {
    attended.is_asked_again = true;
  } else if ((*attended.due)->first > now) {
    timetable_.erase(*attended.due);
    attended.due = timetable_.emplace(now, key);
    wake_.notify_one();
  }
}

void Postmaster::hear_of(const std::string& world) {
  const std::scoped_lock lock(mutex_);
  for (auto each = attended_.lower_bound({world, nullptr}); each != attended_.end() && each->first.first == world;
       ++each) {
    hurry(each->first, each->second);
  }
}

void Postmaster::work(const std::stop_token& stop) {
  const auto next_due = [this] { return timetable_.empty() ? Clock::time_point::max() : timetable_.begin()->first; };
  while (!stop.stop_requested()) {
    std::shared_ptr<SharedCourier> courier;  // Let go of after the lock, as it may be all that holds a world
    std::unique_lock lock(mutex_);
    if (const auto due = next_due(); due > Clock::now()) {
      const auto until = std::min(due, Clock::now() + std::chrono::hours(1));
      wake_.wait_until(lock, stop, until, [&] { return next_due() < due; });
      continue;
    }
    const auto attended = attended_.find(timetable_.extract(timetable_.begin()).mapped());
    attended->second.due.reset();
    courier = attended->second.courier;
    lock.unlock();
    std::optional<Duration> pause = courier->make_round();
    lock.lock();
    if (std::exchange(attended->second.is_asked_again, false)) pause = Duration::zero();
    if (pause) {
      attended->second.due = timetable_.emplace(Clock::now() + *pause, attended->first);
      wake_.notify_one();
    } else {
      attended_.erase(attended);
    }
  }
}

void Postmaster::stop() {
  std::unique_lock lock(mutex_);
  stopped_ = true;
  std::vector<std::jthread> threads = std::move(threads_);
  lock.unlock();
  for (std::jthread& thread : threads) thread.request_stop();
  threads.clear();
  try {
    for (const auto& [key, attended] : std::exchange(attended_, {})) attended.courier->resign();
  } catch (const Unavailable&) {
    return;  // Their duties lapse by themselves.
  }
}

}  // namespace sandlot::server::shared
