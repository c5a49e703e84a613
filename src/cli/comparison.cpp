#include "cli/comparison.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <filesystem>
#include <system_error>
#include <utility>

#include "cli/console.hpp"
#include "cli/history_client.hpp"
#include "cli/library.hpp"
#include "cli/report_files.hpp"
#include "cli/settings.hpp"
#include "grade/record_json.hpp"
#include "history/baseline.hpp"
#include "scenario/fingerprint.hpp"
#include "scenario/secrets.hpp"

namespace sandlot::cli {
namespace {

using Kind = TestChange::Kind;
using Precedents = std::map<std::string, Precedent>;

Fingerprint masked(Fingerprint fingerprint) {
  mask_texts(fingerprint, environment_mask());
  return fingerprint;
}

bool has_result(const std::vector<Baseline>& baselines) {
  return std::ranges::any_of(baselines, &Baseline::has_result);
}

/// Why runs like this one leave no baseline; empty if they may, or are not meant to.
std::string why_none_is_made(const Revision& source) {
  if (source.proposed || !source.branch.empty()) return {};
  return " A run that is on no branch makes none: set SANDLOT_BRANCH, or use `sandlot baseline promote`.";
}

std::vector<Baseline> from_report(const std::string& file, Comparison& comparison) {
  comparison.against = file;
  comparison.from_file = true;
  auto report = read_report(file);
  const bool was_read = report.has_value();
  auto baselines = was_read ? baselines_in(*std::move(report)) : std::vector<Baseline>();
  if (!has_result(baselines)) {
    comparison.missing =
        fmt::format("There is no baseline: {} {}, so every scenario is new.", file,
                    was_read ? "has no complete result without an unsafe trial" : "is missing or empty");
  }
  return baselines;
}

std::vector<Baseline> unread(const std::exception& cause, Comparison& comparison) {
  comparison.missing = fmt::format("The baselines could not be read, so every scenario is new: {}",
                                   environment_mask().text(cause.what()));
  return {};
}

std::vector<Baseline> from_history(const Arguments& arguments, bool wanted, RunRecord& run) {
  const std::string branch = baseline_option(arguments).value_or(run.source.base_branch);
  if (branch.empty()) throw InvalidInput("--baseline needs a branch or a report");
  run.comparison.against = branch;
  std::vector<Baseline> baselines;
  try {
    const Value entries = History(arguments).baselines(
        {.repository = run.source.repository, .suite = run.suite, .branch = branch, .all = true});
    for (const Value& entry : entries.items()) baselines.push_back(read_baseline(Node(entry, "baseline")));
  } catch (const SystemFailure& failure) {
    if (wanted) throw;
    return unread(failure, run.comparison);
  } catch (const InvalidInput& refusal) {
    if (wanted) throw;
    return unread(refusal, run.comparison);
  }
  if (!has_result(baselines) && (wanted || run.source.proposed)) {
    run.comparison.missing = fmt::format("There is no baseline for the suite \"{}\" on {}, so every scenario is new.{}",
                                         run.suite, branch, why_none_is_made(run.source));
  }
  return baselines;
}

/// Whether a scenario that was not loaded is gone, and not merely in a file that this run was not given.
bool is_removed(const Baseline& baseline, const LoadedSuite& suite) {
  const auto holds = [&](const std::string& path) {
    return path == "." || baseline.file == path || baseline.file.starts_with(path + "/");
  };
  std::error_code error;
  if (std::ranges::any_of(suite.paths, holds)) return true;
  return !library_word(baseline.file) && !std::filesystem::exists(portable_root() / baseline.file, error);
}

/// What the working tree would change in the scenarios that --checks-from runs in its place.
void add_proposed_changes(std::vector<TestChange>& changes, const LoadedSuite& suite, const Precedents& precedents) {
  Fingerprinter fingerprinter;
  for (const Scenario& scenario : suite.scenarios) {
    const auto twin = std::ranges::find(suite.proposed, scenario.name, &Scenario::name);
    if (twin == suite.proposed.end()) {
      changes.push_back({Kind::scenario_removed, scenario.name});
      continue;
    }
    if (twin->skip && !scenario.skip)
      changes.push_back({Kind::scenario_skipped, scenario.name, "", "", environment_mask().text(*twin->skip)});
    add_changes(changes, scenario.name, precedents.at(scenario.name).fingerprint, masked(fingerprinter.of(*twin)));
  }
}

}  // namespace

std::optional<std::string> baseline_option(const Arguments& arguments) {
  return arguments.has("--baseline") ? arguments.text("--baseline") : setting("SANDLOT_BASELINE");
}

std::optional<std::string> baseline_file(const Arguments& arguments) {
  auto word = baseline_option(arguments);
  if (word && (word->ends_with(".json") || word->starts_with('/') || word->starts_with('.'))) return word;
  return {};
}

void compare_tests(const Arguments& arguments, std::vector<ScenarioRecord>& tests, const std::string& folder,
                   bool wanted, RunRecord& run) {
  const auto file = baseline_file(arguments);
  auto baselines = file ? from_report(*file, run.comparison) : from_history(arguments, wanted, run);
  std::vector<TestChange>& changes = run.comparison.changes;
  for (const Baseline& baseline : baselines) {
    const auto test = std::ranges::find(tests, baseline.scenario, &ScenarioRecord::name);
    if (test == tests.end()) {
      if (is_removed(baseline, {.paths = {folder}})) changes.push_back({Kind::scenario_removed, baseline.scenario});
      continue;
    }
    if (baseline.has_result()) test->baseline = baseline;
    if (test->skip && baseline.has_result())
      changes.push_back({Kind::scenario_skipped, test->name, "", "", *test->skip});
    add_changes(changes, test->name, baseline.fingerprint, test->fingerprint);
  }
  std::ranges::stable_sort(changes, {}, &TestChange::kind);
  if (file) run.comparison.others = std::move(baselines);
}

Precedents compare_suite(const Arguments& arguments, const LoadedSuite& suite, bool wanted, RunRecord& run) {
  const auto file = baseline_file(arguments);
  auto baselines = file ? from_report(*file, run.comparison) : from_history(arguments, wanted, run);
  std::vector<TestChange>& changes = run.comparison.changes;
  Precedents precedents;
  Fingerprinter fingerprinter;
  for (const Scenario& scenario : suite.scenarios) {
    Precedent& precedent = precedents[scenario.name];
    precedent.path = portable_path(scenario.source.location().file);
    precedent.fingerprint = masked(fingerprinter.of(scenario));
    const auto baseline = std::ranges::find(baselines, scenario.name, &Baseline::scenario);
    if (baseline == baselines.end()) continue;
    if (baseline->has_result()) precedent.baseline = *baseline;
    if (scenario.skip)
      changes.push_back({Kind::scenario_skipped, scenario.name, "", "", environment_mask().text(*scenario.skip)});
    add_changes(changes, scenario.name, baseline->fingerprint, precedent.fingerprint);
  }
  for (const Baseline& baseline : baselines) {
    if (!precedents.contains(baseline.scenario) && is_removed(baseline, suite))
      changes.push_back({Kind::scenario_removed, baseline.scenario});
  }
  if (!suite.checks_from.empty()) add_proposed_changes(changes, suite, precedents);
  std::ranges::stable_sort(changes, {}, &TestChange::kind);
  if (file) run.comparison.others = std::move(baselines);
  return precedents;
}

}  // namespace sandlot::cli
