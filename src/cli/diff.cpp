#include <fmt/core.h>

#include <algorithm>
#include <limits>
#include <unordered_map>

#include "base/text.hpp"
#include "cli/console.hpp"
#include "cli/recordings.hpp"
#include "cli/settings.hpp"
#include "grade/divergence.hpp"
#include "grade/explain.hpp"
#include "grade/trace.hpp"
#include "value/json.hpp"
#include "world/view.hpp"

namespace sandlot::cli {
namespace {

struct Summary {
  explicit Summary(StoredTrial stored) : trial(std::move(stored)) {
    const Aliases aliases(trial.evidence);
    trace = trace_of(trial.evidence, aliases, std::numeric_limits<std::size_t>::max());
    changes = net_changes(trial.evidence, aliases);
  }

  StoredTrial trial;
  std::vector<CallRecord> trace;
  std::vector<NetChange> changes;
};

std::string title(std::string_view side, const std::string& word, const Summary& summary) {
  const StoredTrial& trial = summary.trial;
  const std::string scenario =
      trial.scenario.empty() ? "" : fmt::format("{} #{}, {}, ", trial.scenario, trial.number, trial.status);
  return printable(fmt::format("{}: {} ({}seed {}, {})", side, word, scenario, trial.seeded.blueprint().seed,
                               count_of(summary.trace.size(), "call"))) +
         "\n";
}

/// Where the other trial has a change that reads the same, the line goes on to what sets them apart.
std::string changes_text(std::string_view side, const std::vector<NetChange>& own,
                         const std::vector<NetChange>& others) {
  std::unordered_map<std::string, const NetChange*> by_line;
  for (const NetChange& other : others) by_line.emplace(other.line(), &other);
  std::string text;
  for (const NetChange& change : own) {
    std::string line = change.line();
    if (const auto found = by_line.find(line); found != by_line.end()) {
      const NetChange* twin = found->second;
      std::vector<Member> fields;
      const Value either = twin->content.with(change.content);
      for (const Member& member : either.members()) {
        const Value& value = change.content[member.key.text()];
        if (value != twin->content[member.key.text()]) fields.push_back({member.key, value});
      }
      line += " with " + brief_members(Value::object(std::move(fields)));
    }
    text += fmt::format("  only {}: {}\n", side, printable(line));
  }
  return text;
}

Value changes_json(const std::vector<NetChange>& changes) {
  std::vector<Value> items;
  items.reserve(changes.size());
  for (const auto& [change, label, content] : changes) {
    items.push_back(Value::object({{"kind", kind_name(change)},
                                   {"collection", change.collection->name},
                                   {"record", label.empty() ? Value() : Value(label)},
                                   {"content", content}}));
  }
  return Value::list(std::move(items));
}

/// Null past the last call.
Value call_json(const Summary& summary, std::size_t position) {
  if (position == summary.trace.size()) return {};
  const CallRecord& call = summary.trace[position];
  return Value::object({{"number", position + 1},
                        {"seq", call.seq},
                        {"op", call.op},
                        {"args", (*summary.trial.evidence.after.journal().find(call.seq))->args},
                        {"outcome", call.outcome}});
}

int run(const Arguments& arguments) {
  const std::string word_a = arguments.node("A").text();
  const std::string word_b = arguments.node("B").text();
  const Summary a(one_recording(arguments, word_a));
  const Summary b(one_recording(arguments, word_b));
  const auto divergence = first_divergence(a.trace, b.trace);
  const auto only_a = surplus(a.changes, b.changes);
  const auto only_b = surplus(b.changes, a.changes);
  const bool ends_alike = only_a.empty() && only_b.empty();
  const bool is_same = !divergence && ends_alike;
  const bool answers_alike = a.trial.evidence.answer == b.trial.evidence.answer;
  if (arguments.has("--json")) {
    const Value calls =
        divergence ? Value::object({{"a", call_json(a, divergence->left)}, {"b", call_json(b, divergence->right)}})
                   : Value();
    print(to_pretty_json(Value::object({{"version", 1},
                                        {"same", is_same},
                                        {"divergence", calls},
                                        {"only_a", changes_json(only_a)},
                                        {"only_b", changes_json(only_b)},
                                        {"same_answer", answers_alike}})));
  } else {
    print(fmt::format("{}{}\n{}{}{}", title("A", word_a, a), title("B", word_b, b),
                      divergence ? divergence_text({"A", a.trace}, {"B", b.trace})
                                 : "The calls are the same, but for ids and the order of reads.\n",
                      ends_alike ? "The final state is the same.\n"
                                 : "The final state differs:\n" + changes_text("A", only_a, only_b) +
                                       changes_text("B", only_b, only_a),
                      answers_alike ? "" : "The answers differ.\n"));
  }
  return exit_with(is_same ? Exit::passed : Exit::failed);
}

}  // namespace

Command diff_command() {
  return {.name = "diff",
          .summary = "Show where two trials first went different ways, and how their final states differ",
          .options = {{"A", "", "A recording, or a run: its id or \"last\", with :N for a trial", true},
                      {"B", "", "Another", true},
                      {"--scenario", "NAME", "Which of a run's scenarios, if it has several"},
                      {"--json", "", "Print JSON"},
                      data_option()},
          .run = run,
          .examples = {"sandlot diff last:1 last:2", "sandlot diff 41 42 --scenario outage",
                       "sandlot diff good.json bad.json"}};
}

}  // namespace sandlot::cli
