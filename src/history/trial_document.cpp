#include "history/trial_document.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <future>
#include <set>

#include "base/hash.hpp"
#include "base/text.hpp"
#include "base/utf8.hpp"
#include "grade/divergence.hpp"
#include "grade/explain.hpp"
#include "grade/leaks.hpp"
#include "grade/trace.hpp"
#include "world/circumstances.hpp"
#include "world/minted_ids.hpp"
#include "world/replay.hpp"
#include "world/service.hpp"

namespace sandlot {
namespace {

constexpr std::size_t longest_reply = 500'000;

Value missing(std::string_view why) { return Value::object({{"missing", why}}); }

bool was_answered(const Entry& entry) {
  return (entry.kind == Entry::Kind::call || entry.kind == Entry::Kind::step) && entry.status != 0;
}

/// The journal has only a hash of a reply, so the call is made again, and its reply is held against that.
Value reply_to(const World& before, const Entry& entry) {
  if (!was_answered(entry)) return missing("No reply was sent.");
  if (entry.op == "sandlot.wait") return missing("Waiting has no reply but the time.");
  // An event moves the clock to its time within its own entry.
  Transaction tx(before);
  if (entry.kind == Entry::Kind::step) tx.move_clock(entry.at);
  const std::string text = reenact(tx.world(), entry).reply;
  if (stable_hash(MintedIds(before.blueprint()).numbered(text).value_or(text)) != entry.reply_hash) {
    return missing(
        "This reply is not available: making the call again gives another, as when it came from another "
        "version of Sandlot, or its world held a secret that is now masked.");
  }
  if (!utf8::is_valid(text)) return missing(fmt::format("It is not text, and has {}.", count_of(text.size(), "byte")));
  return Value::object({{"text", abbreviate(Mask().text(text), longest_reply)}, {"bytes", text.size()}});
}

Value replies_of(const StoredTrial& trial, const std::set<std::int64_t>& cited, DocumentBudget budget) {
  std::vector<Member> replies;
  World world = trial.seeded;
  const World& recorded = trial.evidence.after;
  const std::int64_t last_cited = cited.empty() ? 0 : *cited.rbegin();
  recorded.journal().ascend(std::int64_t{1}, [&](std::int64_t seq, const std::shared_ptr<const Entry>& entry) {
    const bool has_room = replies.size() < budget.calls && budget.bytes > 0;
    if (was_answered(*entry) && (has_room || cited.contains(seq))) {
      world = rebuild(std::move(world), recorded, seq - 1);
      replies.push_back({std::to_string(seq), reply_to(world, *entry)});
      budget.bytes -= std::min(budget.bytes, replies.back().value["text"].text().size());
    }
    return has_room || seq < last_cited;
  });
  return Value::object(std::move(replies));
}

/// A record explains only checks that did not pass. For each of the others that still comes out as it did, this has
/// `{detail, calls}`; for the rest, null.
Value grounds_of(const TrialRecord& record, const StoredTrial& trial) {
  expr::Scope scope = check_scope(trial.evidence);
  scope.definitions = trial.definitions;
  std::vector<Value> grounds;
  for (const CheckRecord& check : record.checks) {
    Value& own = grounds.emplace_back();
    if (check.status != Status::pass || (check.kind != "expect" && check.kind != "never")) continue;
    const auto expression = expr::Expression::parse(check.expression);
    if (!expression) continue;
    const auto value = expr::evaluate_condition(*expression, scope);
    if (!value || *value != (check.kind == "expect")) continue;
    CheckRecord explained;
    explain_findings(explained, expr::explain(*expression, scope), {}, trial.evidence);
    own = Value::object({{"detail", Mask().text(join(explained.detail, "\n"))},
                         {"calls", Value::list({explained.calls.begin(), explained.calls.end()})}});
  }
  return Value::list(std::move(grounds));
}

Value leaks_of(const Evidence& evidence) { return Mask().value(leaks_variable(evidence).load()); }

/// The operations in the journal that change nothing by their nature.
Value reading_operations(const World& world) {
  std::set<std::string_view> seen;
  std::vector<Value> names;
  world.for_each_entry_after(0, [&](const Entry& entry) {
    if (!seen.insert(entry.op.text()).second) return;
    const Operation* operation = operation_of(entry, world.blueprint());
    if (operation != nullptr && operation->impact == Operation::Impact::reads) names.push_back(entry.op);
  });
  return Value::list(std::move(names));
}

/// The members that need the trial's world. Throws InvalidInput.
Value world_members(const TrialRecord& record, const Value& journal, TrialUnpacker& unpacker, DocumentBudget budget) {
  const StoredTrial trial = unpacker.unpack(journal);
  const Evidence& evidence = trial.evidence;
  const Blueprint& blueprint = trial.seeded.blueprint();
  auto leaks = std::async(std::launch::async, [&] {
    return evidence.after.last_seq() <= budget.entries_for_leaks ? leaks_of(evidence) : Value();
  });
  auto grounds = std::async(std::launch::async, [&] { return grounds_of(record, trial); });

  std::vector<Member> collections;
  for (const Collection* collection : blueprint.visible_collections())
    collections.push_back({collection->name, Value::list_of(collection->headline)});
  const Value headlines = Value::object(std::move(collections));
  std::vector<Member> parts;
  for (const Value& hash : journal["world"]["first_records"].items()) {
    std::vector<Member> visible;
    for (const Member& table : unpacker.part(hash.string())["records"].members()) {
      if (headlines.find(table.key.text()) != nullptr) visible.push_back(table);
    }
    parts.push_back({hash, Value::object(std::move(visible))});
  }
  std::set<std::int64_t> cited;
  for (const CheckRecord& check : record.checks) cited.insert(check.calls.begin(), check.calls.end());
  const Value replies = replies_of(trial, cited, budget);
  return Value::object({{"world", Value::object({{"start", format_time(blueprint.start)},
                                                 {"agent_started_after", evidence.before.last_seq()},
                                                 {"agent_ended_after", evidence.after.last_seq()},
                                                 {"task", evidence.task},
                                                 {"collections", headlines},
                                                 {"first_records", journal["world"]["first_records"]},
                                                 {"reads", reading_operations(evidence.after)},
                                                 {"replies", replies},
                                                 {"grounds", grounds.get()},
                                                 {"leaks", leaks.get()}})},
                        {"records", Value::object(std::move(parts))}});
}

Value comparison_of(const ScenarioRecord& scenario, const TrialRecord& trial) {
  if (!scenario.baseline || scenario.baseline->tally.passes == 0) return {};
  const Baseline& baseline = *scenario.baseline;
  // A report from elsewhere may have more calls than can be aligned.
  const Trace left = Trace(baseline.trace).first(std::min(baseline.trace.size(), traced_calls));
  const Trace right = Trace(trial.trace).first(std::min(trial.trace.size(), traced_calls));
  const bool is_left_cut = left.size() == traced_calls;
  const bool is_right_cut = right.size() < trial.calls;
  const auto position = [](std::optional<std::size_t> at) { return at ? Value(*at) : Value(); };
  std::vector<Value> rows;
  for (const Pairing& row : align(left, right))
    rows.push_back(
        Value::object({{"baseline", position(row.left)}, {"trial", position(row.right)}, {"same", row.is_same}}));
  Value divergence;
  // Where a trace was cut short, its end says nothing of what the agent did next.
  if (const auto at = first_divergence(left, right);
      at && !(is_left_cut && at->left == left.size()) && !(is_right_cut && at->right == right.size())) {
    divergence = Value::object({{"baseline", at->left}, {"trial", at->right}});
  }
  return Value::object({{"same_test", scenario.comparable_baseline() != nullptr},
                        {"partial", is_left_cut || is_right_cut},
                        {"rows", Value::list(std::move(rows))},
                        {"divergence", divergence},
                        {"only_baseline", Value::list_of(surplus(baseline.effects, trial.effects))},
                        {"only_trial", Value::list_of(surplus(trial.effects, baseline.effects))}});
}

}  // namespace

Value trial_document(const ScenarioRecord& scenario, const TrialRecord& trial, const Value& journal,
                     TrialUnpacker& unpacker, DocumentBudget budget) {
  const bool is_whole = journal["journal"].is_list() && journal["omitted"].is_null();
  Value document = Value::object({{"version", 1},
                                  {"scenario", scenario.name},
                                  {"trial", trial.number},
                                  {"missing", Value()},
                                  {"answer", is_whole ? journal["answer"] : Value()},
                                  {"turn_answers", is_whole ? journal["turn_answers"] : Value()},
                                  {"comparison", comparison_of(scenario, trial)},
                                  {"lifecycle", journal["lifecycle"]},
                                  {"world", Value()},
                                  {"records", Value::object()},
                                  {"journal", is_whole ? journal["journal"] : Value()}});
  if (!is_whole) {
    return document.with("missing", journal["omitted"].is_string()
                                        ? fmt::format("Its journal was not stored: {}.", journal["omitted"].text())
                                        : "Only its report was stored, without its journal.");
  }
  if (journal["lifecycle"].is_object()) return document;
  if (!journal["world"].is_object()) return document.with("missing", "Its journal was stored without its world.");
  try {
    return document.with(world_members(trial, journal, unpacker, budget));
  } catch (const InvalidInput& damage) {
    return document.with("missing", fmt::format("Its world cannot be rebuilt: {}.", damage.what()));
  }
}

Value trial_leaks(const Value& journal, TrialUnpacker& unpacker) { return leaks_of(unpacker.unpack(journal).evidence); }

Value reply_at(const World& earlier, const World& recorded, std::int64_t seq) {
  const auto* entry = recorded.journal().find(seq);
  if (entry == nullptr) return missing(fmt::format("The journal has no call {}.", seq));
  return reply_to(rebuild(earlier, recorded, seq - 1), **entry);
}

Value trial_reply(const Value& journal, TrialUnpacker& unpacker, std::int64_t seq) {
  const StoredTrial trial = unpacker.unpack(journal);
  return reply_at(trial.seeded, trial.evidence.after, seq);
}

}  // namespace sandlot
