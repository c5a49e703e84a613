#include "server/live_world.hpp"

#include <utility>

#include "world/deliveries.hpp"

namespace sandlot::server {

using Clock = std::chrono::steady_clock;

LiveWorld::LiveWorld(const World& start) : standing_(start, Clock::now()) {}

World LiveWorld::current() const {
  const std::scoped_lock lock(mutex_);
  return standing_.current;
}

LiveWorld::Moment LiveWorld::moment() const {
  const std::scoped_lock lock(mutex_);
  return {standing_.current, standing_.marks[standing_.origin], standing_.era};
}

std::size_t LiveWorld::bytes() const {
  const std::scoped_lock lock(mutex_);
  return standing_.bytes();
}

std::optional<World> LiveWorld::find_mark(Standing::Mark mark) const {
  const std::scoped_lock lock(mutex_);
  return mark < standing_.marks.size() ? std::optional(standing_.marks[mark]) : std::nullopt;
}

std::optional<Outcome> LiveWorld::perform(Call& call, std::optional<Era> era) {
  // Time spent queueing for the lock is not time that the caller waited.
  const auto arrival = Clock::now();
  const std::scoped_lock lock(mutex_);
  if (closed_ || era.value_or(standing_.era) != standing_.era) return {};
  call.waited = standing_.waits.waited(call, arrival);
  Outcome outcome = sandlot::perform(standing_.current, call);
  standing_.waits.note(call, outcome, arrival);
  keep(outcome.world);
  return outcome;
}

StepOutcome LiveWorld::apply(const std::function<StepOutcome(const World&)>& step) {
  const std::scoped_lock lock(mutex_);
  StepOutcome outcome = step(standing_.current);
  keep(outcome.world);
  return outcome;
}

void LiveWorld::amend(Era era, const std::function<World(World)>& change) {
  const std::scoped_lock lock(mutex_);
  if (!closed_ && era == standing_.era && !is_full(standing_.current)) keep(change(standing_.current));
}

Standing::Mark LiveWorld::take_snapshot() {
  const std::scoped_lock lock(mutex_);
  return standing_.take_snapshot();
}

World LiveWorld::reset(Standing::Mark to) {
  const std::scoped_lock lock(mutex_);
  announce();
  return standing_.reset(to, Clock::now());
}

World LiveWorld::close() {
  const std::scoped_lock lock(mutex_);
  closed_ = true;
  announce();
  return standing_.current;
}

bool LiveWorld::is_closed() const {
  const std::scoped_lock lock(mutex_);
  return closed_;
}

LiveWorld::Moment LiveWorld::start_counting(const Service& service) {
  const std::scoped_lock lock(mutex_);
  counted_.push_back(&service);
  return {standing_.current, standing_.marks[standing_.origin], standing_.era};
}

void LiveWorld::stop_counting(const Service& service) {
  const std::scoped_lock lock(mutex_);
  std::erase(counted_, &service);
}

std::uint64_t LiveWorld::revision() const {
  const std::scoped_lock lock(mutex_);
  return revision_;
}

void LiveWorld::touch() {
  const std::scoped_lock lock(mutex_);
  announce();
}

void LiveWorld::await_change(std::uint64_t seen, Clock::time_point deadline) const {
  std::unique_lock lock(mutex_);
  changed_.wait_until(lock, deadline, [&] { return revision_ > seen; });
}

void LiveWorld::keep(const World& next) {
  const World earlier = std::exchange(standing_.current, next);
  for (const Service* service : counted_) standing_.current = count_duplicates(*service, earlier, standing_.current);
  announce();
}

void LiveWorld::announce() {
  ++revision_;
  changed_.notify_all();
}

}  // namespace sandlot::server
