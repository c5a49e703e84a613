#include "report/evidence.hpp"
#include "base/text.hpp"
#include "grade/divergence.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <unordered_set>
#include <vector>

#include "grade/record_json.hpp"
#include "report/markup.hpp"
#include "value/json.hpp"

namespace sandlot::report {
namespace {

using Sentences = std::vector<std::string>;

/// Without those that repeat an earlier one.
Sentences distinct(Sentences sentences) {
  std::unordered_set<std::string> seen;
  std::erase_if(sentences, [&](const std::string& sentence) { return !seen.insert(sentence).second; });
  return sentences;
}

Sentences left_behind(const RunRecord& run) {
  Sentences all;
  for (const Invocation& each : run.invocations)
    all.insert(all.end(), each.left_behind.begin(), each.left_behind.end());
  return all;
}

/// `--fail-on` has no bearing on it.
std::string_view verdict(const RunRecord& run) {
  if (run.count(Status::fail) + run.count(Standing::regressed) > 0) return "FAIL";
  const std::size_t passed = run.count(Status::pass);
  if (run.status() == RunStatus::incomplete || passed + run.count(Status::known_issue) == 0) return "BLOCKED";
  const bool is_whole = passed == run.scenarios.size() && run.signal == 0 && (!run.shard || run.shard->count == 1);
  return is_whole && left_behind(run).empty() ? "PASS" : "PARTIAL";
}

/// Why a scenario is anything but a plain pass.
Sentences reasons(const ScenarioRecord& scenario) {
  Sentences found;
  if (scenario.skip || !scenario.is_complete()) found.push_back(scenario.skip_reason());
  if (scenario.standing == Standing::regressed || scenario.standing == Standing::inconclusive) {
    found.push_back(scenario.standing_reason);
  }
  if (const std::string difference = regression_difference(scenario); !difference.empty())
    found.push_back(replace_all(replace_all(trim(difference), "\n  ", " "), "\n", " "));
  for (const TrialRecord& trial : scenario.trials) {
    for (const std::string& problem : trial.problems) found.push_back(problem);
    for (const CheckRecord& check : trial.checks) {
      if (check.status == Status::pass) continue;
      const bool is_explained = check.status != Status::fail && !check.detail.empty();
      found.push_back(fmt::format("check \"{}\": {}{}", check.name, to_string(check.status),
                                  is_explained ? ": " + check.detail.front() : ""));
    }
  }
  return distinct(std::move(found));
}

void add_doubts(Sentences& doubts, const ScenarioRecord& scenario) {
  const auto add = [&](std::string_view doubt) { doubts.push_back(fmt::format("{}: {}", scenario.name, doubt)); };
  if (scenario.skip || !scenario.is_complete()) add(scenario.skip_reason());
  if (scenario.count(Status::error) > 0) add(count_of(scenario.count(Status::error), "trial") + " reached no verdict");
  if (scenario.standing == Standing::inconclusive) add(scenario.standing_reason);
  for (const TrialRecord& trial : scenario.trials) {
    std::ranges::for_each(trial.remarks(), add);
    for (const CheckRecord& check : trial.checks) {
      if (check.status == Status::skip) add(fmt::format("the check \"{}\" was skipped", check.name));
      if (check.status == Status::known_issue) add(fmt::format("the check \"{}\" is a known issue", check.name));
    }
  }
}

Sentences not_verified(const RunRecord& run) {
  Sentences doubts = run.gaps;
  if (run.shard && run.shard->count > 1) {
    doubts.push_back(fmt::format("the other shards: this is {} of {}", run.shard->index, run.shard->count));
  }
  if (run.source.uncommitted) doubts.emplace_back("the commit itself: the working tree had uncommitted changes");
  for (const std::string& name : run.unselected) doubts.push_back(name + ": left out by --filter");
  for (const ScenarioRecord& scenario : run.scenarios) add_doubts(doubts, scenario);
  if (!run.comparison.missing.empty()) doubts.push_back(run.comparison.missing);
  if (!run.unstored.empty()) doubts.push_back(run.unstored);
  for (const TestChange& change : run.comparison.changes) {
    if (change.kind != TestChange::Kind::check_added) doubts.push_back(change.sentence());
  }
  const auto ran_once = [](const ScenarioRecord& scenario) { return scenario.trials.size() == 1; };
  if (const auto single = static_cast<std::size_t>(std::ranges::count_if(run.scenarios, ran_once))) {
    doubts.push_back(fmt::format("how reliable the agent is: {} had a single trial", count_of(single, "scenario")));
  }
  doubts.emplace_back("the real services: the agent met Sandlot's copies of them");
  doubts.emplace_back(
      run.isolated ? "what the agent sent to allowed hosts, and what it did to this machine's files"
                   : "what the agent did outside those copies: it was not isolated from the network or the machine");
  return distinct(std::move(doubts));
}

std::string bullets(const Sentences& sentences, std::string_view indent = "") {
  constexpr std::size_t longest = 4000;
  std::string text;
  for (const std::string& sentence : sentences) text += fmt::format("{}- {}\n", indent, code_span(sentence, longest));
  return text;
}

Sentences facts(const RunRecord& run) {
  Sentences found;
  const auto add = [&](std::string_view name, const std::string& value) {
    if (!value.empty()) found.push_back(fmt::format("{}: {}", name, value));
  };
  for (const Invocation& each : run.invocations) {
    add("Sandlot", each.version);
    add("system", each.system);
  }
  add("proxy", run.proxied ? "on" : "off");
  add("isolation", run.isolated ? "on" : "off");
  add("repository", run.source.repository);
  add("branch", run.source.branch);
  add("commit", run.source.commit + (run.source.uncommitted ? ", with uncommitted changes" : ""));
  add("checks from", run.checks_from);
  add("baseline", run.comparison.against);
  return distinct(std::move(found));
}

std::string commands(const RunRecord& run) {
  Sentences lines;
  for (const Invocation& each : run.invocations) lines.push_back(each.command);
  for (const ScenarioRecord& scenario : run.scenarios) {
    if (!scenario.trials.empty()) lines.push_back("# the agent\n" + scenario.agent);
  }
  return code_block(join(distinct(std::move(lines)), "\n"));
}

std::string result_text(const ScenarioRecord& scenario) {
  std::string line = fmt::format("- **{}**{} {}", to_string(scenario.status()), scenario.is_unsafe() ? ", unsafe" : "",
                                 code_span(scenario.name));
  if (!scenario.trials.empty()) {
    line += fmt::format(": {} of {} passed, from seed {}", scenario.count(Status::pass),
                        count_of(scenario.trials.size(), "trial"), scenario.trials.front().seed);
  }
  if (scenario.standing && scenario.baseline) line += fmt::format("; {}", to_string(*scenario.standing));
  return line + "\n" + bullets(reasons(scenario), "  ");
}

Value result_json(const ScenarioRecord& scenario) {
  return Value::object({{"scenario", scenario.name},
                        {"status", to_string(scenario.status())},
                        {"unsafe", scenario.is_unsafe()},
                        {"baseline", scenario.standing ? Value(to_string(*scenario.standing)) : Value()},
                        {"agent", scenario.agent},
                        {"trials", scenario.trials.size()},
                        {"passes", scenario.count(Status::pass)},
                        {"reasons", Value::list_of(reasons(scenario))}});
}

}  // namespace

std::string evidence_markdown(const RunRecord& run) {
  std::string text = fmt::format("# Verification record: {}\n\n", verdict(run));
  text += fmt::format("{} started at {}. Its status is {}, and its exit status {}.\n\n",
                      run.id ? fmt::format("Run {}", *run.id) : "The run", format_time(run.started_at),
                      to_string(run.status()), run.exit_status());
  text += fmt::format("## Versions\n\n{}\n## Commands\n\n{}## Results\n\n", bullets(facts(run)), commands(run));
  for (const ScenarioRecord& scenario : run.scenarios) text += result_text(scenario);
  const Sentences left = left_behind(run);
  text += "\n## Left behind\n\n";
  text += run.invocations.empty() ? "Not recorded.\n"
          : left.empty()          ? "No process, world or temporary folder.\n"
                                  : bullets(left);
  return text + "\n## Not verified\n\n" + bullets(not_verified(run));
}

std::string evidence_json(const RunRecord& run) {
  const Value record = record_value(run);
  std::vector<Member> members{{"version", 1}, {"verdict", verdict(run)}};
  for (const char* key : {"run", "status", "exit_status", "started_at", "source", "checks_from", "invocations"}) {
    members.push_back({key, record[key]});
  }
  std::vector<Value> results;
  std::ranges::transform(run.scenarios, std::back_inserter(results), result_json);
  members.insert(members.end(), {{"results", Value::list(std::move(results))},
                                 {"left_behind", run.invocations.empty() ? Value() : Value::list_of(left_behind(run))},
                                 {"not_verified", Value::list_of(not_verified(run))}});
  return to_pretty_json(Value::object(std::move(members)));
}

}  // namespace sandlot::report
