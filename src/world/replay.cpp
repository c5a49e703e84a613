#include "world/replay.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <atomic>
#include <future>
#include <thread>
#include <tuple>
#include <vector>

#include "value/json.hpp"
#include "world/circumstances.hpp"
#include "world/clock.hpp"
#include "world/marks.hpp"
#include "world/reactions.hpp"
#include "world/view.hpp"

namespace sandlot {
namespace {

using SharedEntry = std::shared_ptr<const Entry>;

/// The event whose timer this entry used up; null if there is none.
const Event* event_fired_by(const Entry& entry, const Script& script) {
  for (const Change& change : entry.changes) {
    if (change.collection != &own::timers() || !change.after.is_null() || !is_event(change.before)) continue;
    return &script.events.at(static_cast<std::size_t>(change.before["event"].integer()));
  }
  return nullptr;
}

World restate(const World& world, const Entry& entry) {
  Transaction tx(world);
  for (const Change& change : entry.changes) {
    if (change.after.is_null()) {
      tx.erase(*change.collection, change.key.text(), change.authorship);
    } else {
      tx.put(*change.collection, change.key, change.after, change.authorship);
    }
  }
  Entry copy = entry;
  copy.at = tx.now();
  return std::move(tx).commit(std::move(copy));
}

World reenact_control(const World& world, const Entry& cause) {
  if (cause.op == "sandlot.advance") {
    Transaction tx(fire_due_timers(world, cause.at));
    tx.move_clock(cause.at);
    return commit_advance(std::move(tx), parse_duration(cause.args["by"].text()).value_or(Duration()), cause.id);
  }
  if (cause.op != script_operation) return restate(world, cause);
  return cause.args["events"].is_null() ? halt_at(world, cause.at) : start_script(world);
}

Discrepancy differs_in(std::string aspect, Value was, Value is) {
  return {.aspect = std::move(aspect), .was = std::move(was), .is = std::move(is)};
}

std::string address_of(const Change& change) {
  return fmt::format("{} {}", change.collection->name, to_json(change.key));
}

/// Goes down to the first member that differs.
Discrepancy compare_values(const std::string& place, const Value& was, const Value& is) {
  const Value either = was.is_object() && is.is_object() ? was.with(is) : Value();
  for (const Member& member : either.members()) {
    const std::string_view name = member.key.text();
    if (was[name] != is[name]) return compare_values(fmt::format("{}.{}", place, name), was[name], is[name]);
  }
  return differs_in(place, was, is);
}

std::optional<Discrepancy> compare_changes(const std::vector<Change>& was, const std::vector<Change>& is) {
  const auto is_same_record = [](const Change& left, const Change& right) {
    return left.collection == right.collection && left.key == right.key;
  };
  const auto [old, fresh] = std::ranges::mismatch(was, is, [&](const Change& left, const Change& right) {
    return is_same_record(left, right) && left.authorship == right.authorship && left.after == right.after;
  });
  if (old == was.end() && fresh == is.end()) return {};
  if (old == was.end() || fresh == is.end() || !is_same_record(*old, *fresh)) {
    return differs_in("the next record to change", old != was.end() ? Value(address_of(*old)) : Value(),
                      fresh != is.end() ? Value(address_of(*fresh)) : Value());
  }
  if (old->after == fresh->after) return differs_in("the author of the change to " + address_of(*old), {}, {});
  return compare_values(address_of(*old), old->after, fresh->after);
}

std::optional<Discrepancy> compare_entries(const Entry& was, const Entry& is, const std::string& reply,
                                           bool is_masked) {
  if (was.op != is.op || was.kind != is.kind) return differs_in("the operation", was.op, is.op);
  if (was.actor != is.actor) return differs_in("the actor", was.actor, is.actor);
  if (was.at != is.at) return differs_in("the time", format_time(was.at), format_time(is.at));
  if (was.fault != is.fault) return differs_in("the fault", was.fault, is.fault);
  if (was.error != is.error) return differs_in("the error", was.error, is.error);
  if (was.status != is.status) return differs_in("the status", was.status, is.status);
  if (was.graded != is.graded) return differs_in("being the agent's", was.graded, is.graded);
  if (was.applied != is.applied) return differs_in("being carried out", was.applied, is.applied);
  if (was.args != is.args) return compare_values("args", was.args, is.args);
  if (auto discrepancy = compare_changes(was.changes, is.changes)) return discrepancy;
  // The text of an internal error may name a file, which a recording has not.
  if (was.reply_hash == is.reply_hash || was.refused == Reason::internal_error) return {};
  if (is_masked && (was.kind != Entry::Kind::call || reply.find("[redacted:") != std::string::npos)) return {};
  return differs_in("the reply", {}, was.kind == Entry::Kind::call ? Value(reply) : Value());
}

class Replay {
 public:
  Replay(World start, const World& recorded, const ReplayTerms& terms)
      : world_(std::move(start)), recorded_(recorded), terms_(terms) {}

  std::optional<Discrepancy> run() && {
    while (world_.last_seq() < terms_.until) {
      const Entry* next = nullptr;
      const Entry* cause = nullptr;
      recorded_.journal().ascend(world_.last_seq() + 1, [&](std::int64_t, const SharedEntry& entry) {
        if (next == nullptr) next = entry.get();
        if (!is_consequence(recorded_, *entry)) cause = entry.get();
        return cause == nullptr;
      });
      std::optional<Discrepancy> discrepancy = take(cause != nullptr ? reenact(world_, *cause) : Reenactment{world_});
      // A timer comes before the cause that moved the clock past it, unless the clock halted just there.
      if (discrepancy && cause != next) discrepancy = take({fire_due_timers(world_, next->at)});
      if (discrepancy) return discrepancy;
    }
    return {};
  }

 private:
  const SharedEntry& recorded_at(std::int64_t seq) const { return *recorded_.journal().find(seq); }

  /// Moves on to that world if its new entries are the recorded ones.
  std::optional<Discrepancy> take(Reenactment step) {
    const std::int64_t first = world_.last_seq() + 1;
    if (step.world.last_seq() < first) return Discrepancy{.recorded = recorded_at(first), .aspect = "happening at all"};
    std::optional<Discrepancy> found;
    step.world.journal().ascend(first, [&](std::int64_t seq, const SharedEntry& entry) {
      if (seq > terms_.until) return false;
      found = compare_entries(*recorded_at(seq), *entry, step.reply, terms_.is_masked);
      if (found) std::tie(found->recorded, found->replayed) = std::pair(recorded_at(seq), entry);
      return !found;
    });
    if (!found) world_ = std::move(step.world);
    return found;
  }

  World world_;
  const World& recorded_;
  const ReplayTerms& terms_;
};

/// Part of a journal. It takes in the first entry of the next, to see that nothing else comes between.
struct Stretch {
  const World* milestone = nullptr;  ///< From which the world before `first` is rebuilt
  std::int64_t first = 1;
  std::int64_t last = 0;
};

/// Each starts between two causes.
std::vector<Stretch> stretches_of(const World& seeded, const World& recorded, const ReplayTerms& terms) {
  const auto is_cause = [&](std::int64_t seq) { return !is_consequence(recorded, **recorded.journal().find(seq)); };
  std::vector<Stretch> stretches{{&seeded, 1, terms.until}};
  for (const World& milestone : terms.milestones) {
    std::int64_t seq = milestone.last_seq() + 1;
    if (seq <= stretches.back().first) continue;
    while (seq <= terms.until && !(is_cause(seq - 1) && is_cause(seq))) ++seq;
    if (seq > terms.until) break;
    stretches.back().last = seq;
    stretches.push_back({&milestone, seq, terms.until});
  }
  return stretches;
}

}  // namespace

bool is_consequence(const World& recorded, const Entry& entry) {
  if (entry.kind == Entry::Kind::timer) return true;
  const Script* script = recorded.blueprint().script.get();
  if (script == nullptr) return false;
  if (event_fired_by(entry, *script) != nullptr) return true;
  // An event that arms a fault takes two entries.
  const SharedEntry* previous = entry.op == "sandlot.fault" ? recorded.journal().find(entry.seq - 1) : nullptr;
  const Event* event = previous != nullptr && (*previous)->applied ? event_fired_by(**previous, *script) : nullptr;
  return event != nullptr && std::holds_alternative<Fault>(event->step.action);
}

Reenactment reenact(const World& world, const Entry& cause) {
  if (cause.kind != Entry::Kind::call && cause.kind != Entry::Kind::step) return {reenact_control(world, cause)};
  if (cause.op == "sandlot.wait" && cause.applied) return {agent_wait(world, cause.waited, cause.tool).world};
  const auto call = call_behind(cause, world.blueprint());
  if (!call) return {world};
  Outcome outcome = perform(world, *call);
  return {std::move(outcome.world), std::move(outcome.text)};
}

std::optional<Discrepancy> replay(const World& seeded, const World& recorded, const ReplayTerms& terms) {
  const std::vector<Stretch> stretches = stretches_of(seeded, recorded, terms);
  std::vector<std::optional<Discrepancy>> found(stretches.size());
  std::atomic<std::size_t> next = 0;
  const auto work = [&] {
    for (std::size_t at = next++; at < stretches.size(); at = next++) {
      const auto& [milestone, first, last] = stretches[at];
      const ReplayTerms own{last, terms.is_masked};
      found[at] = Replay(rebuild(*milestone, recorded, first - 1), recorded, own).run();
      // All earlier stretches have been taken, and no later one matters.
      if (found[at]) next = stretches.size();
    }
  };
  std::vector<std::future<void>> others;
  while (others.size() + 1 < std::min<std::size_t>(stretches.size(), std::thread::hardware_concurrency()))
    others.push_back(std::async(std::launch::async, work));
  work();
  for (auto& other : others) other.get();
  const auto first = std::ranges::find_if(found, [](const auto& each) { return each.has_value(); });
  return first != found.end() ? *first : std::nullopt;
}

}  // namespace sandlot
