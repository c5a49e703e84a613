#include "server/shared/shared_worlds.hpp"

#include <algorithm>
#include <atomic>
#include <condition_variable>
#include <thread>
#include <utility>

#include "server/shared/cache.hpp"
#include "server/shared/outages.hpp"
#include "server/shared/shared_courier.hpp"

namespace sandlot::server::shared {
namespace {

using namespace std::chrono_literals;
using Clock = std::chrono::steady_clock;
using Use = WorldLog::Use;

constexpr Duration time_between_upkeeps = 1s;
/// Others take a world to have no note of an outage if none has come so long after Redis is back.
constexpr Duration time_for_notes = 600ms;
constexpr Duration time_to_be_born = 1min;
constexpr std::size_t max_id_bytes = 200;
constexpr int max_reviews_in_a_row = 16;

/// What a request names is not to be put in a key before this.
bool may_be_id(std::string_view text) {
  return !text.empty() && text.size() <= max_id_bytes &&
         text.find_first_not_of("abcdefghijklmnopqrstuvwxyz0123456789._-") == std::string_view::npos;
}

/// For upkeep, of which a full Redis refuses only some. Requests tell of the failure.
bool succeeds(const std::function<void()>& task) {
  try {
    task();
    return true;
  } catch (const std::exception&) {
    return false;
  }
}

class SharedWorlds final : public Worlds {
 public:
  SharedWorlds(const Site& site, const WorldLimits& limits, const RedisOptions& options)
      : site_(site),
        limits_(limits),
        redis_(options.url, options.ca_file),
        cache_(options.cached_worlds, options.cached_bytes),
        keeper_([this](const std::stop_token& stop) { keep_up(stop); }) {}

  ~SharedWorlds() override { SharedWorlds::stop_deliveries(); }
  SharedWorlds(const SharedWorlds&) = delete;
  SharedWorlds& operator=(const SharedWorlds&) = delete;

  Handle add(NewWorld world) override {
    Starts::Handle start = starts_.for_world(world);
    const Enrolment enrolment{world.id, unique_id(), start->hash, world.project};
    Registry::Terms terms{start->packed, world.start.bytes(), limits_.worlds, time_to_be_born};
    if (!registry_.enroll(enrolment, terms)) {
      registry_.review();
      if (!registry_.enroll(enrolment, terms)) refuse_another_world(world.project, limits_.worlds);
    }
    const Duration idle = world.expires ? limits_.idle : Duration::zero();
    const Birth birth{std::move(world), redis_.now()};
    if (!WorldLog(redis_, enrolment.id, enrolment.birth)
             .create({write_birth(*start, birth), enrolment.text(), idle}, birth.world.start)) {
      registry_.release({enrolment});
      return nullptr;
    }
    // Again, as Redis may have lost the first.
    terms.max_worlds = 0;
    terms.review_after = idle > Duration::zero() ? idle : Registry::longest_between_reviews;
    registry_.enroll(enrolment, terms);
    return keep(make_copy(enrolment, std::move(start), birth)).hosted;
  }

  Handle find(std::string_view id) const override { return find_copy(id).hosted; }

  Handle find_for_call(std::string_view id) const override {
    // Only a name can have passed to another world.
    const Copy copy = id.starts_with(world_id_prefix) ? cache_.find(id) : Copy();
    return copy && !copy.shared->is_closed() ? copy.hosted : find(id);
  }

  Handle find_with_notes(std::string_view id) const override {
    const auto began = Clock::now();
    outages_.report();
    const Copy copy = find_copy(id);
    const auto settled = redis_.recovered_at() + time_for_notes;
    if (!copy || began >= settled) return copy.hosted;
    std::this_thread::sleep_until(settled);
    outages_.report();
    return find(id);
  }

  Handle remove(std::string_view id) override {
    const Copy copy = find_copy(id);
    if (!copy) return nullptr;
    copy.shared->log().remove();
    registry_.release({copy.shared->enrolment()});
    return cache_.take(id).hosted;
  }

  std::vector<Handle> all() const override {
    std::vector<Handle> worlds;
    std::ranges::transform(cache_.all(), std::back_inserter(worlds), &Copy::hosted);
    return worlds;
  }

  bool are_shared() const override { return true; }
  std::vector<WorldSummary> list(std::string_view project) const override { return registry_.list(project); }
  Usage usage(std::string_view project) const override { return registry_.usage(project); }
  std::optional<std::int64_t> count_request(std::string_view project) const override {
    return registry_.count_request(project);
  }

  void ping() const override {
    // Unlike PING, a write shows that the server is no read-only copy. This one changes nothing, and needs no memory.
    redis_.run({.words = {"DEL", "sandlot:ping"}});
    if (redis_.recovered_at() != checked_recovery_.load()) hurry_upkeep();
  }

  void note_outage(std::string_view id) const override {
    if (may_be_id(id)) outages_.note(id);
  }

  void stop_deliveries() override {
    dispatcher_.stop();
    postmaster_.stop();
  }

 private:
  Copy make_copy(const Enrolment& enrolment, Starts::Handle start, const Birth& birth) const {
    const Blueprint& blueprint = birth.world.start.blueprint();
    const auto identity = std::make_shared<const Identity>(make_identity(site_, enrolment.id, blueprint));
    const auto world =
        std::make_shared<SharedWorld>(SharedWorld::Parts{WorldLog(redis_, enrolment.id, enrolment.birth), enrolment,
                                                         std::move(start), identity->border, outages_},
                                      birth);
    std::vector<std::shared_ptr<Courier>> couriers;
    for (const auto& service : blueprint.services) {
      if (birth.world.delivers && service->outbound)
        couriers.push_back(std::make_shared<SharedCourier>(site_, dispatcher_, identity, *service, world, postmaster_));
    }
    return {std::make_shared<HostedWorld>(identity, enrolment.project, birth.world.seeded, world, std::move(couriers)),
            world};
  }

  Copy keep(Copy copy) const {
    Copy kept = cache_.keep(std::move(copy));
    if (cache_.is_overfull()) hurry_upkeep();
    return kept;
  }

  void hurry_upkeep() const {
    const std::scoped_lock lock(mutex_);
    is_upkeep_urgent_ = true;
    upkeep_.notify_one();
  }

  Copy find_copy(std::string_view id) const {
    if (!may_be_id(id)) return {};
    Copy copy = cache_.find(id);
    if (!copy || !copy.shared->catch_up(Use::yes)) {
      const auto found = WorldLog::find(redis_, id);
      if (!found) return {};
      const Enrolment enrolment = Enrolment::parse(found->enrolment);
      Starts::Handle start = starts_.with_hash(enrolment.start, [&] { return registry_.read_start(enrolment.start); });
      const Birth birth = read_birth(*start, found->birth_record);
      const Copy loaded = make_copy(enrolment, std::move(start), birth);
      // Nobody else may see it before it has caught up.
      if (!loaded.shared->catch_up(Use::yes)) return {};
      copy = keep(loaded);
      if (copy.hosted != loaded.hosted && !copy.shared->catch_up(Use::yes)) return {};
    }
    copy.hosted->deliver();
    return copy;
  }

  /// Only a replica that has a write in memory can tell that Redis came back without it, and the request that judges
  /// that world may go to any other.
  void look_for_lost_writes() {
    const net::Redis::Instant recovery = redis_.recovered_at();
    if (recovery == checked_recovery_.load()) return;
    std::vector<WorldLog::Known> known;
    for (const Copy& copy : cache_.all()) known.push_back(copy.shared->known());
    const std::vector<std::string> diverged = WorldLog::find_diverged(redis_, known);
    for (const std::string& id : diverged) outages_.note(id);
    outages_.report();
    checked_recovery_ = recovery;
    // A copy that found it out later would note it again, perhaps after a reset.
    for (const std::string& id : diverged) {
      if (const Copy copy = cache_.find(id)) copy.shared->catch_up(Use::no);
    }
  }

  void report_sizes(std::vector<Registry::Size>& unreported) const {
    for (const Copy& copy : cache_.all()) {
      if (auto size = copy.shared->take_size()) unreported.push_back(*std::move(size));
    }
    registry_.report(unreported);
    unreported.clear();
  }

  void keep_up(const std::stop_token& stop) {
    std::vector<Registry::Size> unreported;
    while (true) {
      std::unique_lock lock(mutex_);
      upkeep_.wait_for(lock, stop, time_between_upkeeps, [this] { return std::exchange(is_upkeep_urgent_, false); });
      lock.unlock();
      const bool has_looked = succeeds([&] { look_for_lost_writes(); });
      succeeds([&] { report_sizes(unreported); });
      if (stop.stop_requested()) return;
      // The copies may be all that knows of a loss.
      if (!has_looked) continue;
      for (const Copy& copy : cache_.all()) succeeds([&] { copy.shared->save_checkpoint(); });
      cache_.trim();
      succeeds([&] {
        for (int count = 0; count < max_reviews_in_a_row && registry_.review();) ++count;
      });
    }
  }

  const Site& site_;
  const WorldLimits limits_;
  mutable net::Redis redis_;
  const Registry registry_{redis_};
  mutable Outages outages_{redis_};
  mutable Starts starts_;
  mutable net::Dispatcher dispatcher_;
  mutable Postmaster postmaster_{redis_};
  mutable Cache cache_;

  mutable std::mutex mutex_;
  mutable std::condition_variable_any upkeep_;
  mutable bool is_upkeep_urgent_ = false;
  std::atomic<net::Redis::Instant> checked_recovery_;
  std::jthread keeper_;
};

}  // namespace
}  // namespace sandlot::server::shared

namespace sandlot::server {

std::unique_ptr<Worlds> share_worlds(const Site& site, const WorldLimits& limits, const RedisOptions& options) {
  return std::make_unique<shared::SharedWorlds>(site, limits, options);
}

}  // namespace sandlot::server
