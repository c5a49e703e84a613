#include "cli/world_reporter.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <set>

#include "base/encoding.hpp"
#include "base/hash.hpp"
#include "history/recording.hpp"
#include "value/json.hpp"
#include "world/archive.hpp"

namespace sandlot::cli {
namespace {

using namespace std::chrono_literals;

constexpr std::size_t batch_bytes = 1UL << 20U;
/// A mirror may be lost with no sign, as when its server restarts. Asking also keeps it from expiring.
constexpr auto confirmation_interval = 2s;
constexpr auto pause_over_quota = 2s;
constexpr auto pause_after_refusal = 30s;

}  // namespace

void WorldReporter::report(const std::vector<server::Worlds::Handle>& worlds,
                           const std::function<void(const std::string&, const std::exception&)>& refused) {
  remove_ended(worlds);
  const auto stalest = std::ranges::min_element(mirrors_, {}, [](const auto& each) { return each.second.confirmed; });
  const Mirror* doubted = stalest != mirrors_.end() ? &stalest->second : nullptr;
  for (const server::Worlds::Handle& world : worlds) {
    const std::string& id = world->identity().id;
    if (server::is_attached(id)) continue;
    Mirror& mirror = mirrors_[id];
    if (mirror.source.lock() != world) mirror = {.source = world, .id = mirror.id};
    if (Clock::now() < mirror.next_attempt) continue;
    try {
      update(*world, mirror, &mirror == doubted && Clock::now() - mirror.confirmed > confirmation_interval);
    } catch (const Refused& refusal) {
      if (refusal.concerns_key()) throw;
      mirror.confirmed = mirror.next_attempt = Clock::now() + pause_after_refusal;
      refused(id, refusal);
    } catch (const OverQuota& excess) {
      mirror.confirmed = mirror.next_attempt = Clock::now() + pause_over_quota;
      refused(id, excess);
    }
  }
}

void WorldReporter::update(const server::HostedWorld& world, Mirror& mirror, bool must_confirm) const {
  const server::LiveWorld::Moment now = world.live().moment();
  if (!mirror.is_made) create(world, now.era, mirror);
  while (must_confirm || mirror.era != now.era || mirror.sent < now.world.last_seq()) {
    const bool resets = mirror.era != now.era;
    if (resets) mirror.sent = world.start().last_seq();
    try {
      send_entries(now.world, resets, mirror);
    } catch (const Refused& refusal) {
      // It is gone, or took entries whose receipt was lost. The next round starts it afresh.
      if (refusal.status != 404 && refusal.status != 409) throw;
      mirror.is_made = refusal.status == 409;
      mirror.era.reset();
      return;
    }
    mirror.era = now.era;
    must_confirm = false;
  }
}

void WorldReporter::create(const server::HostedWorld& world, Era era, Mirror& mirror) const {
  const std::string& id = world.identity().id;
  // A world's id is enough to call some of its services.
  std::string target = "/mirrors?source=" + to_hex(sha256(fmt::format("{} {}", source_, id)));
  if (!id.starts_with(server::world_id_prefix)) target += "&name=" + id.substr(id.find('.') + 1);
  const std::string recording = recording_text({world.seeded(), {world.start(), world.start()}}, mask_);
  mirror.id = team_.send("POST", target, recording)["id"].string();
  mirror.is_made = true;
  mirror.era = era;
  mirror.sent = world.start().last_seq();
  mirror.confirmed = Clock::now();
}

void WorldReporter::send_entries(const World& now, bool resets, Mirror& mirror) const {
  std::string entries;
  std::int64_t last = mirror.sent;
  now.journal().ascend(mirror.sent + 1, [&](std::int64_t seq, const std::shared_ptr<const Entry>& entry) {
    const std::string text = to_json(mask_.value(archive_entry(*entry)));
    if (!entries.empty() && entries.size() + text.size() > batch_bytes) return false;
    entries.append(entries.empty() ? "" : ",").append(text);
    last = seq;
    return true;
  });
  team_.send("POST", fmt::format("/worlds/{}/entries", mirror.id),
             fmt::format(R"({{"version":1,"after":{},"reset":{},"entries":[{}]}})", mirror.sent, resets, entries));
  mirror.sent = last;
  mirror.confirmed = Clock::now();
}

void WorldReporter::remove_ended(const std::vector<server::Worlds::Handle>& worlds) {
  std::set<std::string_view> living;
  for (const server::Worlds::Handle& world : worlds) living.insert(world->identity().id);
  std::erase_if(mirrors_, [&](const auto& each) {
    if (living.contains(each.first)) return false;
    try {
      if (!each.second.id.empty()) team_.call("DELETE", "/worlds/" + each.second.id);
    } catch (const Refused& refusal) {
      if (refusal.status != 404) throw;
    }
    return true;
  });
}

}  // namespace sandlot::cli
