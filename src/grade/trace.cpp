#include "grade/trace.hpp"

#include <fmt/core.h>

#include <functional>
#include <set>
#include <unordered_map>

#include "base/hash.hpp"
#include "grade/explain.hpp"
#include "value/json.hpp"
#include "world/circumstances.hpp"
#include "world/service.hpp"
#include "world/view.hpp"

namespace sandlot {
namespace {

std::string hexadecimal(std::uint64_t hash) { return fmt::format("{:016x}", hash); }

Value new_content(const Change& change, const Aliases& aliases) {
  std::vector<Member> members;
  for (const Member& member : change.after.members()) {
    if (!is_own_id(member.key.text(), member.value, change.key.text())) members.push_back(member);
  }
  return aliases.in_record(Value::object(std::move(members)));
}

Value edited_content(const Change& change, const Aliases& aliases) {
  std::vector<Member> members;
  const Value before = aliases.in_record(change.before);
  const Value after = aliases.in_record(change.after);
  const Value either = before.with(after);
  for (const Member& member : either.members()) {
    const std::string_view name = member.key.text();
    const bool is_incidental = after.find(name) == nullptr && !change.after[name].is_null();
    if (!is_incidental && before[name] != after[name] && change.before[name] != change.after[name])
      members.push_back({name, after[name]});
  }
  return Value::object(std::move(members));
}

/// The same for equal values, whatever the order of their keys and the spelling of their numbers.
std::size_t hash_of(const Value& value) {
  constexpr std::size_t factor = 1'000'003;
  std::size_t hash =
      value.is_number() ? std::hash<double>()(value.number()) : std::hash<std::string_view>()(value.text());
  for (const Value& item : value.items()) hash = hash * factor + hash_of(item);
  for (const auto& [key, member] : value.members()) hash += (hash_of(key) | 1U) * hash_of(member);
  return hash;
}

template <typename T>
std::vector<T> surplus_by(std::vector<T> these, const std::vector<T>& those, std::size_t (*hash)(const T&)) {
  const auto is_same = [](const T& one, const T& other) { return one == other; };
  std::unordered_map<std::reference_wrapper<const T>, std::size_t, decltype(hash), decltype(is_same)> takers(
      those.size(), hash);
  for (const T& other : those) ++takers[other];
  std::vector<T> left;
  for (T& each : these) {
    if (const auto taker = takers.find(each); taker != takers.end() && taker->second > 0) {
      --taker->second;
    } else {
      left.push_back(std::move(each));
    }
  }
  return left;
}

}  // namespace

std::vector<NetChange> surplus(std::vector<NetChange> these, const std::vector<NetChange>& those) {
  return surplus_by<NetChange>(std::move(these), those,
                               [](const NetChange& each) { return hash_of(each.label) + hash_of(each.content); });
}

std::vector<std::string> surplus(std::vector<std::string> these, const std::vector<std::string>& those) {
  return surplus_by<std::string>(std::move(these), those, [](const std::string& each) { return hash_of(each); });
}

std::vector<CallRecord> trace_of(const Evidence& evidence, const Aliases& aliases, std::size_t limit) {
  std::vector<CallRecord> trace;
  for (const Entry* call : agent_calls(evidence)) {
    if (trace.size() == limit) break;
    const Value& trouble = call->error.is_null() ? call->fault : call->error;
    const Operation* operation = operation_of(*call, evidence.after.blueprint());
    trace.push_back({.seq = call->seq,
                     .op = call->op.string(),
                     .args = brief_members(call->args),
                     .outcome = call->ok() ? "ok" : trouble.string(),
                     .reads = operation != nullptr && operation->impact == Operation::Impact::reads,
                     .gist = hexadecimal(stable_hash(to_json(aliases.in_arguments(call->args)))),
                     .reply = hexadecimal(call->reply_hash)});
  }
  return trace;
}

std::string NetChange::line() const {
  std::string text = fmt::format("{} {}", kind_name(change), change.collection->name);
  if (change.after.is_null()) return text + " " + label;
  if (!label.empty()) return fmt::format("{} {} {}", text, label, brief_members(content));
  std::vector<Member> shown;
  for (const std::string& field : change.collection->headline) {
    if (!content[field].is_null()) shown.push_back({field, content[field]});
  }
  return text + " " + brief_members(shown.empty() ? content : Value::object(shown));
}

bool NetChange::operator==(const NetChange& other) const {
  // The two may be of worlds that each have their own copy of a described service.
  return change.collection->name == other.change.collection->name && label == other.label && content == other.content;
}

std::vector<NetChange> net_changes(const Evidence& evidence, const Aliases& aliases) {
  std::vector<NetChange> changes;
  std::set<std::pair<const Collection*, std::string_view>> seen;
  evidence.settled.for_each_entry_after(evidence.before.last_seq(), [&](const Entry& entry) {
    for (const Change& each : entry.changes) {
      if (!is_deliberate(each) || !seen.emplace(each.collection, each.key.text()).second) continue;
      NetChange net{{each.collection, each.key, evidence.before.find(*each.collection, each.key.text()),
                     evidence.settled.find(*each.collection, each.key.text())}};
      const Change& change = net.change;
      if (change.before == change.after) continue;
      if (!change.before.is_null()) net.label = aliases.label(*change.collection, change.key);
      if (!change.after.is_null())
        net.content = change.before.is_null() ? new_content(change, aliases) : edited_content(change, aliases);
      if (change.before.is_null() || change.after.is_null() || net.content.size() > 0)
        changes.push_back(std::move(net));
    }
  });
  return changes;
}

void add_trace(TrialRecord& trial, const Evidence& evidence, const Aliases& aliases) {
  trial.trace = trace_of(evidence, aliases, traced_calls);
  for (const NetChange& change : net_changes(evidence, aliases)) {
    if (trial.effects.size() < traced_calls) trial.effects.push_back(change.line());
  }
}

}  // namespace sandlot
