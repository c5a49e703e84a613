#include <fmt/core.h>

#include <algorithm>
#include <limits>
#include <set>

#include "base/text.hpp"
#include "grade/record_json.hpp"

namespace sandlot {
namespace {

constexpr std::int64_t largest = std::numeric_limits<std::int64_t>::max() / 4096;
constexpr std::int64_t most_trials = 100'000;

bool is_set(const Node& node) { return !node.value().is_null(); }
std::string text(const Node& node) { return is_set(node) ? node.text() : std::string(); }
std::int64_t whole(const Node& node, std::int64_t max = largest) { return is_set(node) ? node.integer(0, max) : 0; }
std::size_t trial_count(const Node& node) { return static_cast<std::size_t>(node.integer(0, most_trials)); }
Duration milliseconds(const Node& node) { return std::chrono::milliseconds(whole(node, 1'000'000'000'000)); }

std::optional<std::int64_t> number(const Node& node) {
  if (!is_set(node)) return {};
  return whole(node);
}

auto list(const Node& node, auto read) {
  std::vector<decltype(read(node))> items;
  for (const Node& item : node.items()) items.push_back(read(item));
  return items;
}

/// One of the values up to `last`, by its name.
template <typename Enum>
Enum named(const Node& node, std::string_view noun, Enum last) {
  std::vector<std::string> names;
  for (int at = 0; at <= static_cast<int>(last); ++at) names.emplace_back(to_string(static_cast<Enum>(at)));
  return static_cast<Enum>(node.choice(noun, names));
}

std::map<std::string, std::string> read_texts(const Node& node) {
  std::map<std::string, std::string> texts;
  for (const Node& member : node.members()) texts.emplace(member.key().text(), member.text());
  return texts;
}

Fingerprint read_fingerprint(const Node& node) {
  Fingerprint fingerprint;
  fingerprint.digest = text(node["digest"]);
  fingerprint.checks = read_texts(node["checks"]);
  fingerprint.parts = read_texts(node["parts"]);
  fingerprint.settings = read_texts(node["settings"]);
  return fingerprint;
}

Tally read_tally(const Node& node) {
  const std::int64_t trials = node.require("trials").integer(1, most_trials);
  return {static_cast<std::size_t>(node.require("passes").integer(0, trials)), static_cast<std::size_t>(trials)};
}

CallRecord read_call(const Node& node) {
  return {whole(node["seq"]),
          text(node["op"]),
          text(node["args"]),
          text(node["outcome"]),
          node["reads"].boolean_or(false),
          text(node["gist"]),
          text(node["reply"])};
}

TurnRecord read_turn(const Node& node) { return {text(node["id"]), text(node["say"]), text(node["answer"])}; }

CheckRecord read_check(const Node& node) {
  CheckRecord check;
  check.name = node.require("name").text();
  check.kind = text(node["kind"]);
  check.expression = text(node["expression"]);
  check.location.file = text(node["file"]);
  check.location.line = static_cast<int>(whole(node["line"], std::numeric_limits<int>::max()));
  check.status = named(node.require("status"), "status", Status::known_issue);
  if (const std::string detail = text(node["detail"]); !detail.empty() || check.status == Status::known_issue) {
    for (const std::string_view line : split(detail, '\n')) check.detail.emplace_back(line);
  }
  check.calls = list(node["calls"], [](const Node& seq) { return whole(seq); });
  check.cause = text(node["cause"]);
  return check;
}

TrialRecord read_trial(const Node& node) {
  TrialRecord trial;
  trial.number = whole(node["trial"]);
  trial.seed = whole(node["seed"]);
  trial.status = named(node.require("status"), "status of a trial", Status::error);
  trial.unsafe = node["unsafe"].boolean_or(false);
  trial.checks = list(node["checks"], read_check);
  trial.problems = list(node["problems"], text);
  trial.unfired_events = list(node["unfired_events"], text);
  trial.skipped_turns = list(node["skipped_turns"], text);
  trial.failed_deliveries = list(node["failed_deliveries"], text);
  trial.loose_ends = list(node["loose_ends"], text);
  trial.turns = list(node["turns"], read_turn);
  trial.digest = text(node["digest"]);
  trial.calls = static_cast<std::size_t>(whole(node["call_count"]));
  trial.trace = list(node["trace"], read_call);
  trial.effects = list(node["effects"], text);
  trial.answer = text(node["answer"]);
  trial.agent_errors = text(node["stderr"]);
  trial.elapsed = milliseconds(node["elapsed_ms"]);
  if (is_set(node["startup_ms"])) trial.startup = milliseconds(node["startup_ms"]);
  trial.diff = text(node["diff"]);
  return trial;
}

ScenarioRecord read_scenario(const Node& node) {
  ScenarioRecord scenario;
  scenario.name = node.require("name").text();
  scenario.description = text(node["description"]);
  scenario.file = text(node["file"]);
  scenario.tags = list(node["tags"], text);
  scenario.trials = list(node.require("trials"), read_trial);
  scenario.planned_trials = node["planned_trials"] ? trial_count(node["planned_trials"]) : scenario.trials.size();
  if (scenario.planned_trials < scenario.trials.size())
    node["planned_trials"].fail("more trials ran than were planned");
  if (scenario.planned_trials == 0) scenario.skip = text(node["skip_reason"]);
  if (node["min_pass_rate"]) scenario.min_pass_rate = node["min_pass_rate"].number(0, 1);
  scenario.path = text(node["path"]);
  scenario.agent = text(node["agent"]);
  scenario.spec_ids = list(node["spec_ids"], text);
  if (is_set(node["fingerprint"])) scenario.fingerprint = read_fingerprint(node["fingerprint"]);
  if (is_set(node["baseline_result"])) scenario.baseline = read_baseline(node["baseline_result"]);
  if (is_set(node["baseline"])) scenario.standing = named(node["baseline"], "verdict", Standing::inconclusive);
  scenario.standing_reason = text(node["baseline_reason"]);
  return scenario;
}

Invocation read_invocation(const Node& node) {
  return {text(node["version"]), text(node["system"]), text(node["command"]), list(node["left_behind"], text)};
}

Revision read_source(const Node& node) {
  Revision source;
  source.repository = text(node["repository"]);
  source.branch = text(node["branch"]);
  source.commit = text(node["commit"]);
  source.base_branch = text(node["base_branch"]);
  source.pull_request = number(node["pull_request"]);
  source.proposed = node["proposed"].boolean_or(false) || source.pull_request.has_value();
  source.uncommitted = node["uncommitted"].boolean_or(false);
  return source;
}

Shard read_shard(const Node& node) {
  Shard shard;
  shard.count = node.require("count").integer(1, most_trials);
  shard.index = node.require("index").integer(1, shard.count);
  shard.scenarios = list(node.require("scenarios"), text);
  shard.digest = text(node["digest"]);
  return shard;
}

TestChange read_change(const Node& node) {
  return {named(node.require("kind"), "kind of change", TestChange::Kind::check_added), text(node["scenario"]),
          text(node["subject"]), text(node["before"]), text(node["after"])};
}

Comparison read_comparison(const Node& node) {
  Comparison comparison;
  comparison.against = text(node["against"]);
  comparison.from_file = node["from_file"].boolean_or(false);
  comparison.missing = text(node["missing"]);
  comparison.changes = list(node["changes"], read_change);
  comparison.others = list(node["others"], read_baseline);
  return comparison;
}

}  // namespace

Baseline read_baseline(const Node& baseline) {
  Baseline result;
  result.scenario = baseline.require("scenario").text();
  result.file = text(baseline["file"]);
  result.fingerprint = read_fingerprint(baseline.require("fingerprint"));
  result.run = number(baseline["run"]);
  result.commit = text(baseline["commit"]);
  result.status = named(baseline.require("status"), "status", Status::known_issue);
  if (result.status != Status::error) result.tally = read_tally(baseline.require("statistics"));
  result.measured_in = number(baseline["measured_in"]);
  result.seed = whole(baseline["seed"]);
  result.failed_checks = list(baseline["failed_checks"], text);
  result.trace = list(baseline["trace"], read_call);
  result.effects = list(baseline["effects"], text);
  result.pinned = baseline["pinned"].boolean_or(false);
  result.note = text(baseline["note"]);
  result.spec_ids = list(baseline["spec_ids"], text);
  return result;
}

RunRecord read_record(const Node& report) {
  if (!report.value()["scenarios"].is_list() || !report.value()["status"].is_string())
    report.fail("this is not a report of a run", "`sandlot run --json FILE` writes one");
  require_version_1(report);
  RunRecord run;
  run.id = number(report["run"]);
  run.scenarios = list(report["scenarios"], read_scenario);
  std::set<std::string_view> names;
  for (const ScenarioRecord& scenario : run.scenarios) {
    if (!names.insert(scenario.name).second)
      report["scenarios"].fail(fmt::format("two are named \"{}\"", scenario.name));
  }
  run.signal = static_cast<int>(whole(report["signal"], 127));
  run.elapsed = milliseconds(report["elapsed_ms"]);
  if (is_set(report["started_at"])) run.started_at = report["started_at"].time();
  run.suite = text(report["suite"]);
  if (is_set(report["source"])) run.source = read_source(report["source"]);
  run.checks_from = text(report["checks_from"]);
  if (is_set(report["shard"])) run.shard = read_shard(report["shard"]);
  if (is_set(report["comparison"])) run.comparison = read_comparison(report["comparison"]);
  if (is_set(report["fail_on"])) run.fail_on = named(report["fail_on"], "`fail_on`", FailOn::never);
  run.isolated = report["isolated"].boolean_or(false);
  run.proxied = report["proxied"].boolean_or(false);
  run.invocations = list(report["invocations"], read_invocation);
  run.unselected = list(report["unselected"], text);
  run.gaps = list(report["gaps"], text);
  run.unstored = text(report["unstored"]);
  if (report["status"].text() != to_string(run.status()))
    report["status"].fail(fmt::format("the trials in this report make the run {}", to_string(run.status())),
                          "it was edited, or is damaged");
  return run;
}

}  // namespace sandlot
