#include "server/hosted_world.hpp"

#include <algorithm>
#include <utility>

#include "server/delivery/courier.hpp"

namespace sandlot::server {

HostedWorld::HostedWorld(std::shared_ptr<const Identity> identity, std::string project, World seeded,
                         std::shared_ptr<LiveWorld> live, std::vector<std::shared_ptr<Courier>> couriers)
    : identity_(std::move(identity)),
      project_(std::move(project)),
      seeded_(std::move(seeded)),
      start_(*live->find_mark(0)),
      live_(std::move(live)),
      couriers_(std::move(couriers)) {}

Courier* HostedWorld::find_courier(std::string_view service) const {
  for (const auto& courier : couriers_) {
    if (courier->service().name == service) return courier.get();
  }
  return nullptr;
}

std::optional<Outcome> HostedWorld::perform(Call& call) {
  note_use();
  std::optional<Outcome> outcome = live_->perform(call, std::nullopt);
  deliver();
  return outcome;
}

StepOutcome HostedWorld::apply(const std::function<StepOutcome(const World&)>& step) {
  StepOutcome outcome = live_->apply(step);
  deliver();
  return outcome;
}

World HostedWorld::reset(Standing::Mark to) {
  World replaced = live_->reset(to);
  deliver();
  return replaced;
}

World HostedWorld::close() {
  World last = live_->close();
  for (const auto& courier : couriers_) courier->close();
  return last;
}

std::string HostedWorld::take_snapshot() { return snapshot_id(live_->take_snapshot()); }

std::optional<World> HostedWorld::find_snapshot(std::string_view id) const {
  const auto mark = parse_snapshot_id(id);
  return mark ? live_->find_mark(*mark) : std::nullopt;
}

bool HostedWorld::take_use() {
  return is_used_.exchange(false) || std::ranges::any_of(couriers_, &Courier::has_socket);
}

void HostedWorld::deliver() {
  for (const auto& courier : couriers_) courier->catch_up();
}

}  // namespace sandlot::server
