#include "server/monitor/readiness.hpp"

#include <optional>

#include "server/log.hpp"

namespace sandlot::server {
namespace {

using namespace std::chrono_literals;
using Clock = std::chrono::steady_clock;

constexpr auto ping_interval = 250ms;
constexpr auto longest_silence = 2s;

}  // namespace

Readiness::~Readiness() {
  {
    const std::scoped_lock lock(mutex_);
    is_stopping_ = true;
  }
  stopping_.notify_all();
  for (Store& store : stores_) {
    if (store.thread.joinable()) store.thread.join();
  }
}

void Readiness::watch(std::string name, Ping ping) {
  std::unique_lock lock(mutex_);
  Store& store = stores_.emplace_back(Store{std::move(name), std::move(ping)});
  lock.unlock();
  ask(store);
  store.thread = std::thread([this, &store] {
    while (pause()) ask(store);
  });
}

std::vector<std::pair<std::string, bool>> Readiness::stores() const {
  const std::scoped_lock lock(mutex_);
  std::vector<std::pair<std::string, bool>> states;
  states.reserve(stores_.size());
  for (const Store& store : stores_)
    states.emplace_back(store.name, store.is_up && Clock::now() - store.answered < longest_silence);
  return states;
}

void Readiness::ask(Store& store) {
  std::optional<std::string> cause;
  try {
    store.ping();
  } catch (const std::exception& failure) {
    cause = failure.what();
  }
  const std::scoped_lock lock(mutex_);
  store.answered = Clock::now();
  if (std::exchange(store.is_up, !cause) == !cause) return;
  if (cause) {
    log_event(LogLevel::error, "store_down", {{"store", store.name}, {"cause", *cause}});
  } else {
    log_event(LogLevel::warn, "store_up", {{"store", store.name}});
  }
}

bool Readiness::pause() {
  std::unique_lock lock(mutex_);
  return !stopping_.wait_for(lock, ping_interval, [&] { return is_stopping_; });
}

}  // namespace sandlot::server
