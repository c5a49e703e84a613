#include "server/memory_worlds.hpp"

#include <utility>

#include "server/delivery/courier.hpp"

namespace sandlot::server {

Worlds::Handle MemoryWorlds::add(NewWorld world) {
  const Blueprint& blueprint = world.start.blueprint();
  const auto identity = std::make_shared<const Identity>(make_identity(site_, world.id, blueprint));
  const auto live = std::make_shared<LiveWorld>(world.start);
  std::vector<std::shared_ptr<Courier>> couriers;
  for (const auto& service : blueprint.services) {
    if (world.delivers && service->outbound)
      couriers.push_back(std::make_shared<Courier>(site_, dispatcher_, identity, *service, live));
  }
  auto hosted =
      std::make_shared<HostedWorld>(identity, world.project, std::move(world.seeded), live, std::move(couriers));

  const std::scoped_lock lock(mutex_);
  if (by_id_.contains(world.id)) return nullptr;
  std::size_t& count = counts_[world.project];
  if (limits_.worlds > 0 && count >= limits_.worlds && !world.is_restored)
    refuse_another_world(world.project, limits_.worlds);
  by_id_.emplace(std::move(world.id), Held{hosted, world.expires});
  ++count;
  return hosted;
}

Worlds::Handle MemoryWorlds::find(std::string_view id) const {
  const std::shared_lock lock(mutex_);
  const auto found = by_id_.find(id);
  if (found == by_id_.end()) return nullptr;
  found->second.world->note_use();
  return found->second.world;
}

Worlds::Handle MemoryWorlds::take(ById::iterator held) {
  --counts_.at(held->second.world->project());
  return std::move(by_id_.extract(held).mapped().world);
}

Worlds::Handle MemoryWorlds::remove(std::string_view id) {
  const std::scoped_lock lock(mutex_);
  const auto found = by_id_.find(id);
  return found != by_id_.end() ? take(found) : nullptr;
}

std::vector<Worlds::Handle> MemoryWorlds::remove_idle() {
  std::vector<Handle> idle;
  if (limits_.idle == Duration::zero()) return idle;
  const std::scoped_lock lock(mutex_);
  const auto now = std::chrono::steady_clock::now();
  for (auto next = by_id_.begin(); next != by_id_.end();) {
    const auto each = next++;
    Held& held = each->second;
    if (held.world->take_use()) held.last_use = now;
    if (held.expires && now - held.last_use >= limits_.idle) idle.push_back(take(each));
  }
  return idle;
}

std::vector<Worlds::Handle> MemoryWorlds::all() const {
  const std::shared_lock lock(mutex_);
  std::vector<Handle> worlds;
  worlds.reserve(by_id_.size());
  for (const auto& [id, held] : by_id_) worlds.push_back(held.world);
  return worlds;
}

std::vector<WorldSummary> MemoryWorlds::list(std::string_view project) const {
  std::vector<WorldSummary> summaries;
  for (const Handle& hosted : all()) {
    if (hosted->project() != project) continue;
    const World world = hosted->current();
    const Blueprint& blueprint = world.blueprint();
    summaries.push_back(
        {hosted->identity().id, world.now(), blueprint.seed, blueprint.service_names(), world.last_seq()});
  }
  return summaries;
}

Usage MemoryWorlds::usage(std::string_view project) const {
  Usage usage;
  for (const Handle& world : all()) {
    if (world->project() != project) continue;
    ++usage.worlds;
    usage.bytes += world->live().bytes();
  }
  return usage;
}

}  // namespace sandlot::server
