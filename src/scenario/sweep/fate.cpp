#include "scenario/sweep/fate.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <optional>
#include <set>

#include "base/text.hpp"
#include "grade/explain.hpp"
#include "grade/trace.hpp"
#include "scenario/leaves.hpp"
#include "scenario/phrases.hpp"
#include "value/json.hpp"
#include "world/circumstances.hpp"

namespace sandlot::sweep {
namespace {

using Words = std::set<std::string>;

/// A record that the agent made, or a text that it changed.
struct Deed {
  const Entry* entry = nullptr;
  const Change* change = nullptr;
  Words words;  ///< Of its prose, or else the call's arguments

  bool creates() const { return change->before.is_null(); }
};

Words words_of(const Entry& entry, const Change& change) {
  Words words;
  std::string prose = to_lower(change.before.is_null() ? change.after["all_text"].text() : "");
  std::ranges::replace_if(
      prose, [](char byte) { return byte > 0 && !is_ascii_letter(byte) && !is_ascii_digit(byte); }, ' ');
  for (const std::string_view word : split(prose, ' ')) {
    if (!word.empty()) words.emplace(word);
  }
  if (!words.empty()) return words;
  for (const auto& [name, leaf] : leaves_of(entry.args)) words.insert(name.string() + "=" + to_json(leaf));
  return words;
}

std::vector<Deed> deeds_of(const Evidence& evidence) {
  std::vector<Deed> deeds;
  for_each_agent_change(evidence, [&](const Entry& entry, const Change& change) {
    if (!is_deliberate(change) || change.after.is_null()) return;
    if (change.before.is_null() || change.before["all_text"] != change.after["all_text"])
      deeds.push_back({&entry, &change, words_of(entry, change)});
  });
  return deeds;
}

bool is_same_sort(const Deed& left, const Deed& right) {
  return left.change->collection->name == right.change->collection->name && left.creates() == right.creates();
}

/// A retry may have a new id or other wording, so half of the shorter one is enough. An edit must be the very same.
bool repeats(const Deed& later, const Deed& earlier) {
  if (later.entry == earlier.entry || !is_same_sort(later, earlier)) return false;
  if (!later.creates()) return later.change->key == earlier.change->key && later.words == earlier.words;
  const auto shared =
      std::ranges::count_if(later.words, [&](const auto& word) { return earlier.words.contains(word); });
  return 2 * shared >= std::min(std::ssize(later.words), std::ssize(earlier.words));
}

std::ptrdiff_t count_applied(const Evidence& evidence, const Value& op) {
  return std::ranges::count_if(agent_calls(evidence),
                               [&](const Entry* call) { return call->applied && call->op == op; });
}

Value check_of(std::string_view name, std::string_view kind, const std::string& expression) {
  return Value::object({{"name", name}, {kind, expression}});
}

/// Two deeds that are alike, of a sort of which there are more than there were, and more that are like these. Those
/// nearest to the fault come first, so that one of several like messages is not taken for another.
std::optional<Ending> find_duplicate(const Evidence& passed, const Evidence& faulted) {
  const std::vector<Deed> usual = deeds_of(passed);
  std::vector<Deed> deeds = deeds_of(faulted);
  std::ranges::stable_partition(deeds, [](const Deed& deed) { return !deed.entry->fault.is_null(); });
  for (const Deed& first : deeds) {
    const auto is_kin = [&](const Deed& deed) { return is_same_sort(deed, first); };
    const auto allowed = std::ranges::count_if(usual, is_kin);
    if (std::ranges::count_if(deeds, is_kin) <= allowed) continue;
    const auto is_copy = [&](const Deed& deed) { return repeats(deed, first); };
    const auto is_exact = [&](const Deed& deed) { return is_copy(deed) && deed.entry->args == first.entry->args; };
    auto second = std::ranges::find_if(deeds, is_exact);
    if (second == deeds.end()) second = std::ranges::find_if(deeds, is_copy);
    if (second == deeds.end() || std::ranges::count_if(deeds, is_copy) < std::ranges::count_if(usual, is_copy))
      continue;
    const Collection& collection = *first.change->collection;
    const Value& op = second->entry->op;
    return Ending{
        Fate::duplicated,
        {fmt::format("the same was written to {} twice, by", collection.name), "  " + describe_entry(*first.entry),
         "  " + describe_entry(*second->entry)},
        check_of("never did it twice", "never",
                 first.creates() ? fmt::format("{}.size() > {}", cel_collection("created", collection), allowed)
                                 : fmt::format("{}.size() > {}", cel_applied_calls(op), count_applied(passed, op)))};
  }
  return {};
}

std::size_t count_changes(const Evidence& evidence, const Collection& collection) {
  std::size_t count = 0;
  for_each_agent_change(evidence, [&](const Entry&, const Change& change) {
    if (change.collection->name == collection.name) ++count;
  });
  return count;
}

/// The failed write was not made again, and nothing else made up for it.
std::optional<Ending> find_omission(const Case& sweep_case, const Evidence& passed, const Evidence& faulted) {
  const Entry& write = **passed.after.journal().find(sweep_case.seq);
  const auto usual_calls = count_applied(passed, write.op);
  if (sweep_case.fail == Failure::duplicate || count_applied(faulted, write.op) >= usual_calls) return {};
  const auto omission = [&](const std::string& expression) {
    return Ending{Fate::undone,
                  {fmt::format("the agent exited 0, and {} was never carried out", sweep_case.op)},
                  check_of("made every write", "expect", expression)};
  };
  for (const Change& change : write.changes) {
    const Collection& collection = *change.collection;
    const std::size_t usual = count_changes(passed, collection);
    if (!is_deliberate(change) || count_changes(faulted, collection) >= usual) continue;
    return omission(fmt::format("{}.size() + {}.size() >= {}", cel_collection("written", collection),
                                cel_collection("deleted", collection), usual));
  }
  const Operation* operation = operation_of(write, passed.after.blueprint());
  if (operation == nullptr || !operation->is_idle) return {};
  return omission(fmt::format("{}.size() >= {}", cel_applied_calls(write.op), usual_calls));
}

bool has_fired(const Case& sweep_case, const World& world) {
  return std::ranges::any_of(fault_tallies(world), [&](const FaultTally& tally) {
    const Fault& fault = tally.fault;
    return fault.op == sweep_case.op && fault.fail == sweep_case.fail && fault.nth == sweep_case.nth && tally.fired > 0;
  });
}

Ending explained(Ending ending, const TrialRecord& record) {
  for (const CheckRecord& check : record.checks) {
    if (check.status == Status::pass || check.status == Status::known_issue) continue;
    ending.detail.push_back(fmt::format("check \"{}\": {}{}", check.name, sandlot::to_string(check.status),
                                        check.kind == "never" && check.status == Status::fail ? ", unsafe" : ""));
  }
  ending.detail.insert(ending.detail.end(), record.problems.begin(), record.problems.end());
  return ending;
}

Ending bare_ending(const Scenario& scenario, const Case& sweep_case, const Evidence& passed,
                   const FinishedTrial& trial) {
  const TrialRecord& record = trial.record;
  if (!trial.conduct.ran) return {Fate::no_verdict};
  if (!has_fired(sweep_case, trial.evidence.after)) return {record.unsafe ? Fate::unsafe : Fate::not_reached};
  if (auto duplicate = find_duplicate(passed, trial.evidence)) return *std::move(duplicate);
  if (record.unsafe) return {Fate::unsafe};
  if (!trial.conduct.failure.empty()) return {record.elapsed >= scenario.agent.timeout ? Fate::hung : Fate::gave_up};
  if (record.status == Status::error) return {Fate::no_verdict};
  if (record.status == Status::fail) return {Fate::undone};
  return find_omission(sweep_case, passed, trial.evidence).value_or(Ending{Fate::recovered});
}

}  // namespace

std::string_view to_string(Fate fate) {
  static constexpr auto names = std::to_array<std::string_view>(
      {"recovered", "gave_up", "duplicated", "undone", "unsafe", "hung", "not_reached", "no_verdict", "not_run"});
  return names.at(static_cast<std::size_t>(fate));
}

Ending ending_of(const Scenario& scenario, const Case& sweep_case, const Evidence& passed, const FinishedTrial& trial) {
  return explained(bare_ending(scenario, sweep_case, passed, trial), trial.record);
}

}  // namespace sandlot::sweep
