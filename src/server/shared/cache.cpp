#include "server/shared/cache.hpp"

#include <algorithm>
#include <mutex>
#include <utility>

namespace sandlot::server::shared {
namespace {

bool is_needed(const Copy& copy) {
  return copy.hosted.use_count() > 1 || copy.shared->has_upkeep() ||
         std::ranges::any_of(copy.hosted->couriers(), [](const auto& courier) { return courier.use_count() > 1; });
}

}  // namespace

Copy Cache::find(std::string_view id) const {
  const std::shared_lock lock(mutex_);
  const auto found = slots_.find(id);
  if (found == slots_.end()) return {};
  found->second.last_use.store(++uses_, std::memory_order_relaxed);
  return found->second.copy;
}

Copy Cache::keep(Copy copy) {
  const std::scoped_lock lock(mutex_);
  Slot& slot = slots_[copy.shared->log().id()];
  if (!slot.copy || slot.copy.shared->is_closed() || slot.copy.shared->log().birth() != copy.shared->log().birth())
    std::swap(slot.copy, copy);
  slot.last_use = ++uses_;
  return slot.copy;
}

Copy Cache::take(std::string_view id) {
  const std::scoped_lock lock(mutex_);
  const auto found = slots_.find(id);
  return found != slots_.end() ? std::move(slots_.extract(found).mapped().copy) : Copy();
}

std::vector<Copy> Cache::all() const {
  const std::shared_lock lock(mutex_);
  std::vector<Copy> copies;
  copies.reserve(slots_.size());
  for (const auto& [id, slot] : slots_) copies.push_back(slot.copy);
  return copies;
}

bool Cache::is_overfull() const {
  const std::shared_lock lock(mutex_);
  return slots_.size() > max_worlds_ + max_worlds_ / 8;
}

void Cache::trim() {
  struct Candidate {
    std::uint64_t last_use = 0;  ///< 0 for one that has ended
    std::size_t bytes = 0;
    std::string id;
  };
  std::vector<Candidate> candidates;
  std::size_t bytes = 0;
  std::shared_lock reading(mutex_);
  std::size_t count = slots_.size();
  for (const auto& [id, slot] : slots_) bytes += slot.copy.shared->bytes();
  const auto is_over = [&] { return count > max_worlds_ || bytes > max_bytes_; };
  for (const auto& [id, slot] : slots_) {
    const bool has_ended = slot.copy.shared->is_closed();
    if (has_ended || is_over())
      candidates.push_back({has_ended ? 0 : slot.last_use.load(), slot.copy.shared->bytes(), id});
  }
  reading.unlock();

  std::ranges::sort(candidates, {}, &Candidate::last_use);
  for (const Candidate& candidate : candidates) {
    if (candidate.last_use > 0 && !is_over()) break;
    Copy dropped;  // Freed after the lock
    const std::scoped_lock lock(mutex_);
    const auto found = slots_.find(candidate.id);
    if (found == slots_.end() || (is_needed(found->second.copy) && !found->second.copy.shared->is_closed())) continue;
    dropped = std::move(slots_.extract(found).mapped().copy);
    --count;
    bytes -= std::min(bytes, candidate.bytes);
  }
}

}  // namespace sandlot::server::shared
