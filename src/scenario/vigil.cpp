#include "scenario/vigil.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <iterator>

#include "server/proxy/border.hpp"
#include "value/json.hpp"
#include "world/deliveries.hpp"
#include "world/fault.hpp"

namespace sandlot {
namespace {

using namespace std::chrono_literals;

/// The vendors' clients first try again within this long, or this much after a Retry-After.
constexpr Duration retry_allowance = 2500ms;
/// Their usual time limit for a call is 30 s.
constexpr Duration hang_allowance = 30s + retry_allowance;
constexpr Duration longest_hold = 1min + retry_allowance;
/// What comes from a server may be the start of a reply or a part of TLS, and not the end of the exchange.
constexpr Duration reply_allowance = 5s;
/// Nothing announces that a process has come to rest.
constexpr Duration exertion_interval = 10ms;
/// A thread that sleeps for longer may be waiting for the next step, or be a timer for some far-off day.
constexpr Duration sleep_allowance = 5s;
/// For a bot to take up the retry of an event that it ignored for the whole of `settle`.
constexpr Duration second_look = 20ms;
/// The key of the hold for a call that hangs, which any later call ends.
constexpr const char* any_request = "";

bool tells_the_bot(const World& earlier, const World& later) {
  return std::ranges::any_of(later.blueprint().services, [&](const auto& service) {
    return service->outbound && !mailing_between(*service, earlier, later).parcels.empty();
  });
}

Duration longest_delay(const World& world) {
  Duration longest{};
  for (const auto& tally : fault_tallies(world)) {
    if (tally.fault.fail == Failure::slow && tally.fired > 0) longest = std::max(longest, tally.fault.duration);
  }
  return longest;
}

Duration longest_backoff(const World& world) {
  Duration longest{};
  world.records(own::backoffs()).for_each([&](const Value&, const Value& end) {
    longest = std::max(longest, from_unix_micros(end.integer()) - world.now());
  });
  return longest;
}

/// For how long after this call the bot may be silent and yet not done.
Duration hold_after(const Entry& call, const World& world) {
  if (call.fault == to_string(Failure::slow)) return longest_delay(world);
  if (call.fault == to_string(Failure::timeout)) return hang_allowance;
  if (call.refused == Reason::rate_limit) return longest_backoff(world) + retry_allowance;
  return call.status == 0 || call.refused == Reason::server_error ? retry_allowance : Duration();
}

/// To the system, a tunnel is one of the bot's connections to Sandlot, which do not count.
process::Exertion with_passages(process::Exertion exertion, const server::Border* border) {
  if (border == nullptr) return exertion;
  const auto age = [now = Vigil::Clock::now()](net::Traffic::Moment moment) {
    return std::chrono::duration_cast<Duration>(now - moment);
  };
  for (const auto& traffic : border->open_passages()) {
    const net::Traffic::Moment sent = traffic->last_sent;
    const net::Traffic::Moment received = traffic->last_received;
    exertion.add_connection(age(sent), age(received), sent > received);
  }
  return exertion;
}

}  // namespace

Vigil::Vigil(const Setting& setting, const process::Job& job)
    : setting_(setting), agent_(setting.scenario.agent), job_(job), status_{.world = setting.start} {}

bool Vigil::await_connection() {
  awaited_ = "waiting for it to connect";
  const Clock::time_point deadline = last_connected_ + agent_.connect_timeout;
  for (bool alive = look(); alive; alive = look(deadline)) {
    if (status_.connected) {
      last_told_ = last_change_ = last_exchange_ = Clock::now();
      return true;
    }
    if (Clock::now() >= deadline) break;
  }
  return false;
}

bool Vigil::await_quiet(Duration linger) {
  Stage& stage = setting_.venue.stage;
  const bool heeds_signs = agent_.patience > Duration::zero();
  std::optional<Clock::time_point> sleep_limit;
  for (Clock::time_point next_look; look(next_look);) {
    const Clock::time_point now = Clock::now();
    const std::size_t unclaimed = heeds_signs ? status_.unclaimed : 0;
    if (status_.unacknowledged > unclaimed) {
      awaited_ = "waiting for it to acknowledge a delivery";
      next_look = (status_.connected ? now : last_connected_) + agent_.connect_timeout;
      if (now < next_look) continue;
      trouble_.failure = fmt::format("the agent lost its connection, and had not made another after {}",
                                     format_duration(agent_.connect_timeout));
      return false;
    }
    awaited_ = fmt::format("waiting for it to go quiet for {}", format_duration(std::max(agent_.settle, linger)));
    next_look = quiet_from(unclaimed > 0 ? Duration() : linger);
    if (now < next_look) continue;

    const process::Exertion exertion =
        heeds_signs ? with_passages(job_.exertion(), setting_.seat.border.get()) : process::Exertion();
    const std::string busy_with = occupation(exertion);
    if (busy_with.empty()) {
      if (awaits_sleepers(exertion.sleepers, sleep_limit)) {
        last_exertion_ = now;
        next_look = now + exertion_interval;
      } else if (last_exertion_ > std::max(last_exchange_, last_waking_)) {
        // Its work may have ended in a call that is still on its way here.
        last_waking_ = now;
      } else if (unclaimed > 0) {
        // It has nothing in hand, so no acknowledgement is coming.
        stage.expire_unclaimed(setting_.seat, status_.revision);
      } else if (stage.status(setting_.seat).revision == status_.revision) {
        return true;  // It made no call while its processes were being looked at
      }
      continue;
    }
    last_exertion_ = now;
    next_look = now + exertion_interval;
    if (now < last_exchange_ + agent_.patience) continue;
    trouble_.obstacle = fmt::format(
        "the agent was still {} after {} without a call, so it may not be done; raise its `patience`, or set that to "
        "0s if it is always so",
        busy_with, format_duration(agent_.patience));
    return false;
  }
  return false;
}

bool Vigil::await_entry(Clock::time_point deadline) {
  const std::int64_t seen = status_.world.last_seq();
  awaited_ = "waiting for a `wait_for`";
  while (look(deadline)) {
    if (status_.world.last_seq() > seen || Clock::now() >= deadline) return true;
  }
  return false;
}

bool Vigil::look(Clock::time_point deadline) {
  // An end that comes after this test wakes the wait.
  if (job_.has_ended()) return false;
  const Stage::Status earlier =
      std::exchange(status_, setting_.venue.stage.await_change(setting_.seat, status_.revision, deadline));
  const Clock::time_point now = Clock::now();
  const World& world = status_.world;
  const bool told = tells_the_bot(earlier.world, world);
  world.for_each_entry_after(earlier.world.last_seq(), [&](const Entry& entry) {
    if (entry.op == redelivery_op) last_retry_ = now;
    if (entry.graded && entry.kind == Entry::Kind::call) note_call(entry, world, now);
  });
  // The echo of the bot's own call is no new start: it may have asked its model just before.
  if (told && last_exchange_ < now) last_told_ = now;
  if (told || earlier.exchanges != status_.exchanges) last_change_ = last_exchange_ = now;
  if (earlier.connected || status_.connected) last_connected_ = now;
  return !job_.has_ended();
}

void Vigil::note_call(const Entry& call, const World& world, Clock::time_point now) {
  last_exchange_ = now;
  if (std::ranges::any_of(call.changes, [](const Change& change) { return !change.collection->hidden; }))
    last_change_ = now;
  const std::string request = call.op.string() + to_json(call.args);
  holds_.erase(request);
  holds_.erase(any_request);
  const Duration hold = std::min(hold_after(call, world), longest_hold);
  if (hold > Duration::zero()) holds_[call.fault == to_string(Failure::timeout) ? any_request : request] = now + hold;
}

std::string Vigil::occupation(const process::Exertion& exertion) const {
  const Clock::time_point now = Clock::now();
  if (exertion.unanswered_for && now - *exertion.unanswered_for >= last_told_ - agent_.settle)
    return "waiting for another server's reply";
  if (exertion.silent_for && *exertion.silent_for < reply_allowance && now - *exertion.silent_for > last_exchange_)
    return "talking to another server";
  return exertion.is_running ? "computing" : "";
}

bool Vigil::awaits_sleepers(const std::set<int>& sleepers, std::optional<Clock::time_point>& until) {
  if (!idlers_) idlers_ = sleepers;
  const auto is_new = [&](int thread) { return !idlers_->contains(thread) && !oversleepers_.contains(thread); };
  // A pool's thread that has woken since is waited for again.
  std::erase_if(oversleepers_, [&](int thread) { return !sleepers.contains(thread); });
  const bool was_awaited = std::exchange(is_sleeper_awaited_, false);
  if (std::ranges::none_of(sleepers, is_new)) {
    if (was_awaited) last_waking_ = Clock::now();
    return was_awaited;
  }
  if (!until) until = Clock::now() + std::min(sleep_allowance, agent_.patience);
  is_sleeper_awaited_ = Clock::now() < *until;
  if (!is_sleeper_awaited_)
    std::ranges::set_difference(sleepers, *idlers_, std::inserter(oversleepers_, oversleepers_.end()));
  return is_sleeper_awaited_;
}

Vigil::Clock::time_point Vigil::quiet_from(Duration linger) const {
  Clock::time_point latest = std::max(last_exchange_, last_waking_);
  for (const auto& [request, until] : holds_) latest = std::max(latest, until);
  return std::max({latest + agent_.settle, last_change_ + linger, last_retry_ + second_look});
}

}  // namespace sandlot
