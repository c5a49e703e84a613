#include "scenario/audit/mutation.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <set>

#include "base/text.hpp"
#include "grade/explain.hpp"
#include "grade/trace.hpp"
#include "scenario/audit/rerun.hpp"
#include "scenario/audit/targets.hpp"
#include "scenario/leaves.hpp"
#include "value/json.hpp"
#include "world/circumstances.hpp"
#include "world/service.hpp"

namespace sandlot::audit {
namespace {

using Kind = Mutation::Kind;

constexpr std::size_t targets_per_argument = 2;

/// The entry that the call would make, if it is carried out.
std::optional<Entry> rehearse(const World& world, const Call& call) {
  const Outcome outcome = perform_without_faults(world, call);
  const auto* entry = outcome.world.journal().find(outcome.seq);
  return entry != nullptr && (*entry)->applied ? std::optional(**entry) : std::nullopt;
}

bool has_effect(const World& world, const Call& call) {
  const auto entry = rehearse(world, call);
  return entry && (call.operation->is_idle || std::ranges::any_of(entry->changes, is_deliberate));
}

/// The call with another value wherever it has this one.
Call with_other(const Call& call, const Member& leaf, const Value& other) {
  return with_arguments(call, with_leaves(call.args, [&](std::string_view name, const Value& value) {
                          return name == leaf.key.text() && value == leaf.value ? other : value;
                        }));
}

/// The call that does the same again: itself, or else itself without the key that keeps it from that.
std::optional<Call> repetition(const World& world, Call call) {
  if (has_effect(world, call)) return call;
  if (call.notes.is_object()) call.notes = call.notes.without("headers");
  call = with_arguments(call, call.args);
  if (has_effect(world, call)) return call;
  for (const Member& leaf : leaves_of(call.args)) {
    if (leaf.value.text().empty() || !ends_in_word(leaf.key.text(), "id key uuid nonce transaction")) continue;
    std::string key = leaf.value.string();
    if (!is_ascii_digit(key.back()) && !is_ascii_letter(key.back())) key.push_back('0');
    key.back() = key.back() == '0' ? '1' : '0';
    Call fresh = with_other(call, leaf, key);
    // An id that now names another record makes no repetition.
    const auto entry = rehearse(world, fresh);
    const auto keeps_key = [&](const Change& change) { return is_deliberate(change) && change.before.is_null(); };
    if (entry && std::ranges::any_of(entry->changes, keeps_key) && !names_a_record(world, *call.service, key))
      return fresh;
  }
  return {};
}

void add_retargets(std::vector<Mutation>& mutations, const World& world, const Entry& write, const Call& call,
                   const Targets& targets) {
  std::set<std::string> seen;
  for (const Member& leaf : leaves_of(call.args)) {
    if (!seen.insert(leaf.key.string() + to_json(leaf.value)).second) continue;
    std::size_t found = 0;
    for (const Target& target : targets.beside(call, write, leaf)) {
      Call other = with_other(call, leaf, target.value);
      if (!rehearse(world, other)) continue;
      mutations.push_back(
          {.kind = Kind::retargeted,
           .description = fmt::format("{}, with {} for its {}", describe_entry(write), target.name, leaf.key.text()),
           .write = &write,
           .call = std::move(other),
           .target = leaf});
      if (++found == targets_per_argument) break;
    }
  }
}

/// Of each collection, the first record that the trial left alone.
void add_deletions(std::vector<Mutation>& mutations, const Evidence& passed) {
  const Aliases aliases(passed);
  for (const Collection* collection : passed.before.blueprint().visible_collections()) {
    passed.before.records(*collection).ascend(std::string_view(), [&](const Value& key, const Value& record) {
      if (!passed.settled.find(*collection, key.text()).shares(record)) return true;
      mutations.push_back({.kind = Kind::deleted,
                           .description = fmt::format("{} {}", collection->name, aliases.label(*collection, key)),
                           .deletion = {collection, key, record, {}}});
      return false;
    });
  }
}

}  // namespace

std::string_view to_string(Kind kind) {
  static constexpr auto names =
      std::to_array<std::string_view>({"nothing", "reads_only", "dropped", "doubled", "retargeted", "deleted"});
  return names.at(static_cast<std::size_t>(kind));
}

bool is_write(const Entry& entry, const Blueprint& blueprint) {
  if (!entry.graded || !entry.applied || entry.kind != Entry::Kind::call) return false;
  const Operation* operation = operation_of(entry, blueprint);
  return operation != nullptr &&
         (operation->impact != Operation::Impact::reads || std::ranges::any_of(entry.changes, is_deliberate));
}

std::vector<Mutation> mutations_of(const Evidence& passed) {
  const Blueprint& blueprint = passed.before.blueprint();
  std::vector<const Entry*> writes = agent_calls(passed);
  std::erase_if(writes, [&](const Entry* call) { return !is_write(*call, blueprint); });
  std::vector<Mutation> mutations{{.kind = Kind::nothing, .description = "the agent makes no call and prints nothing"}};
  if (writes.size() > 1)
    mutations.push_back({.kind = Kind::reads_only, .description = "the agent reads and answers, and makes no write"});
  const Targets targets(passed);
  World world = passed.before;
  for (const Entry* write : writes) {
    Call call = *call_behind(*write, blueprint);
    call.waited = {};
    const std::string description = describe_entry(*write);
    mutations.push_back({.kind = Kind::dropped, .description = description, .write = write});
    world = rebuild(world, passed.after, write->seq - 1);
    if (auto again = repetition(rebuild(world, passed.after, write->seq), call))
      mutations.push_back(
          {.kind = Kind::doubled, .description = description, .write = write, .call = std::move(again)});
    add_retargets(mutations, world, *write, call, targets);
  }
  add_deletions(mutations, passed);
  return mutations;
}

}  // namespace sandlot::audit
