#include "scenario/audit/rerun.hpp"

#include <algorithm>
#include <map>
#include <utility>

#include "grade/aliases.hpp"
#include "scenario/leaves.hpp"
#include "world/circumstances.hpp"
#include "world/clock.hpp"
#include "world/replay.hpp"
#include "world/toolset.hpp"

namespace sandlot::audit {
namespace {

using Kind = Mutation::Kind;

std::vector<const Change*> creations_of(const Entry* entry, const Collection* collection) {
  std::vector<const Change*> creations;
  for (const Change& change : entry != nullptr ? std::span(entry->changes) : std::span<const Change>()) {
    if (change.collection == collection && change.before.is_null()) creations.push_back(&change);
  }
  return creations;
}

class Rerun {
 public:
  Rerun(const Evidence& passed, const Mutation* mutation)
      : passed_(passed), mutation_(mutation), world_(passed.before) {}

  World run() && {
    // All before the write would come out as it did.
    if (mutation_ != nullptr && mutation_->write != nullptr)
      world_ = rebuild(world_, passed_.after, mutation_->write->seq - 1);
    if (is(Kind::deleted)) return with_deletion(passed_.after);
    const std::int64_t start = world_.last_seq();
    passed_.after.for_each_entry_after(start, [&](const Entry& entry) {
      if (is_consequence(passed_.after, entry)) recorded_consequences_.push_back(&entry);
    });
    passed_.after.for_each_entry_after(start, [&](const Entry& entry) {
      if (is_consequence(passed_.after, entry)) return;
      const std::int64_t seen = world_.last_seq();
      take(entry);
      if (!recorded_consequences_.empty()) learn_from_consequences(seen);
    });
    return fire_due_timers(world_, passed_.after.now());
  }

 private:
  bool is(Kind kind) const { return mutation_ != nullptr && mutation_->kind == kind; }
  bool is(Kind kind, const Entry& entry) const { return is(kind) && mutation_->write == &entry; }

  bool omits(const Entry& entry) const {
    return (is(Kind::nothing) && entry.graded) || (is(Kind::reads_only) && is_write(entry, world_.blueprint())) ||
           is(Kind::dropped, entry);
  }

  World with_deletion(const World& world) const {
    Transaction tx(world);
    tx.erase(*mutation_->deletion.collection, mutation_->deletion.key.text());
    return std::move(tx).commit({.at = world.now(),
                                 .graded = true,
                                 .applied = true,
                                 .status = 200,
                                 .actor = agent_handle,
                                 .op = "sandlot.delete",
                                 .args = Value::object()});
  }

  void take(const Entry& entry) {
    const bool is_call = entry.kind == Entry::Kind::call || entry.kind == Entry::Kind::step;
    if (!is_call || entry.op == "sandlot.wait") {
      if (!omits(entry)) world_ = reenact(world_, entry).world;
      return;
    }
    // Time passes as it did, whichever calls made it pass.
    if (entry.at > world_.now()) {
      Transaction tx(fire_due_timers(world_, entry.at));
      tx.move_clock(entry.at);
      world_ = tx.world();
    }
    const auto call = omits(entry) ? std::nullopt : is(Kind::retargeted, entry) ? mutation_->call : updated_call(entry);
    if (!call) {
      count_against_faults(entry);
      learn(entry, nullptr);
      return;
    }
    const Outcome outcome = perform(world_, *call);
    world_ = outcome.world;
    if (const auto* made = world_.journal().find(outcome.seq)) learn(entry, made->get());
    if (is(Kind::doubled, entry)) world_ = perform_without_faults(world_, *mutation_->call).world;
  }

  void count_against_faults(const Entry& entry) {
    for (const Change& change : entry.changes) {
      if (change.collection == &own::faults())
        world_ = world_.with_records(
            {{change.collection, change.key, world_.find(own::faults(), change.key.text()), change.after}});
    }
  }

  /// Nothing if it names a record that was never made.
  std::optional<Call> updated_call(const Entry& entry) const {
    auto call = call_behind(entry, world_.blueprint());
    if (!call || ids_.empty()) return call;
    bool is_lost = false;
    Value args = with_leaves(call->args, [&](std::string_view name, const Value& leaf) {
      const std::string id = id_text(leaf);
      const auto known = ids_.find({call->service->name, id});
      if (known == ids_.end() || !(names_an_id(name) || is_distinctive(id))) return leaf;
      is_lost |= known->second.is_null();
      return leaf.is_string() ? Value(id_text(known->second)) : known->second;
    });
    if (is_lost) return {};
    return args == call->args ? call : with_arguments(*std::move(call), std::move(args));
  }

  /// Pairs the records that an entry created with those of the one that was made in its place, if any was.
  void learn(const Entry& recorded, const Entry* made) {
    for (const Change& change : recorded.changes) {
      if (change.collection->hidden || !change.before.is_null()) continue;
      const auto theirs = creations_of(&recorded, change.collection);
      const auto ours = creations_of(made, change.collection);
      const auto position = static_cast<std::size_t>(std::ranges::find(theirs, &change) - theirs.begin());
      const Value twin = position < ours.size() ? ours[position]->after : Value();
      for (const auto& [name, id] : change.after.members()) {
        if (!is_own_id(name.text(), id, change.key.text()) || twin[name.text()] == id) continue;
        // An id that the caller chose is as good as it was.
        if (std::ranges::count(leaves_of(recorded.args), id, &Member::value) == 0)
          ids_[{std::string(change.collection->service_name()), id_text(id)}] = twin[name.text()];
      }
    }
  }

  void learn_from_consequences(std::int64_t seen) {
    world_.for_each_entry_after(seen, [&](const Entry& entry) {
      if (!is_consequence(world_, entry)) return;
      const auto twin = std::ranges::find_if(recorded_consequences_, [&](const Entry* each) {
        return each->op == entry.op && each->actor == entry.actor && each->id == entry.id;
      });
      if (twin == recorded_consequences_.end()) return;
      learn(**twin, &entry);
      recorded_consequences_.erase(twin);
    });
  }

  const Evidence& passed_;
  const Mutation* mutation_;
  World world_;
  std::vector<const Entry*> recorded_consequences_;  ///< That have not come about again so far
  /// By service and recorded id: the id now, or null for a record that was never made.
  std::map<std::pair<std::string, std::string>, Value> ids_;
};

}  // namespace

Evidence rerun(const Evidence& passed, const Mutation* mutation) {
  const bool is_silent = mutation != nullptr && mutation->kind == Kind::nothing;
  Evidence mutant(passed.before, Rerun(passed, mutation).run(), is_silent ? "" : passed.answer,
                  is_silent ? Value::list() : passed.answers);
  mutant.task = passed.task;
  return mutant;
}

Outcome perform_without_faults(const World& world, const Call& call) {
  std::vector<Change> faults;
  for (const Collection* collection : {&own::faults(), &own::backoffs()}) {
    world.records(*collection).for_each([&](const Value& key, const Value& record) {
      faults.push_back({collection, key, record, {}});
    });
  }
  Outcome outcome = perform(world.with_records(faults), call);
  for (Change& fault : faults)
    fault.after = std::exchange(fault.before, outcome.world.find(*fault.collection, fault.key.text()));
  outcome.world = outcome.world.with_records(faults);
  return outcome;
}

Call with_arguments(Call call, Value args) {
  call.args = std::move(args);
  if (call.notes.is_object()) call.notes = call.notes.without("path").without("query");
  prepare_call(call);
  return call;
}

}  // namespace sandlot::audit
