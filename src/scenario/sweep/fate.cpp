#include "scenario/sweep/fate.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <optional>

#include "grade/explain.hpp"
#include "grade/trace.hpp"
#include "scenario/phrases.hpp"
#include "scenario/sweep/deeds.hpp"
#include "world/circumstances.hpp"

namespace sandlot::sweep {
namespace {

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
    const Value& op = second->entry->op;
    return Ending{
        Fate::duplicated,
        {first.change != nullptr
             ? fmt::format("the same was written to {} twice, by", first.change->collection->name)
             : fmt::format("{}, which has no behaviour that would refuse it, was carried out twice, by", op.text()),
         "  " + describe_entry(*first.entry), "  " + describe_entry(*second->entry)},
        check_of("never did it twice", "never",
                 first.creates()
                     ? fmt::format("{}.size() > {}", cel_collection("created", *first.change->collection), allowed)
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

/// The calls that met this kind of fault, and whose prose no later call had.
std::vector<const Entry*> abandoned_calls(const Case& sweep_case, const Evidence& evidence) {
  const std::vector<const Entry*> calls = agent_calls(evidence);
  std::vector<const Entry*> abandoned;
  for (const Entry* failed : calls) {
    if (failed->applied || failed->op.text() != sweep_case.op) continue;
    if (failed->fault.text() != sandlot::to_string(sweep_case.fail)) continue;
    const Words words = prose_in(failed->args);
    const auto makes_up = [&](const Entry* call) {
      if (!call->applied || call->seq < failed->seq) return false;
      const Words others = prose_in(call->args);
      return (!others.empty() || call->op == failed->op) && are_alike(words, others);
    };
    if (!words.empty() && std::ranges::none_of(calls, makes_up)) abandoned.push_back(failed);
  }
  return abandoned;
}

/// The agent made as many calls as ever, but sent something else in place of the one that failed.
std::optional<Ending> find_substitute(const Case& sweep_case, const Evidence& passed, const Evidence& faulted) {
  const auto abandoned = abandoned_calls(sweep_case, faulted);
  const std::size_t usual = abandoned_calls(sweep_case, passed).size();
  if (abandoned.size() <= usual) return {};
  const Entry& failed = *abandoned.back();
  return Ending{Fate::undone,
                {"the agent exited 0, and wrote nothing like", "  " + describe_entry(failed)},
                check_of("made every write", "expect",
                         fmt::format("calls.filter(f, f.op == {} && f.fault == {} && {}.size() == 0).size() <= {}",
                                     generate::in_cel(failed.op), generate::in_cel(failed.fault),
                                     cel_applied_calls(failed.op, "c.args == f.args"), usual))};
}

/// The failed write was not made again, and nothing else made up for it.
std::optional<Ending> find_omission(const Case& sweep_case, const Evidence& passed, const Evidence& faulted) {
  const Entry& write = **passed.after.journal().find(sweep_case.seq);
  const auto usual_calls = count_applied(passed, write.op);
  if (sweep_case.fail == Failure::duplicate) return {};
  if (count_applied(faulted, write.op) >= usual_calls) return find_substitute(sweep_case, passed, faulted);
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
