#include "cli/regrade.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <map>

#include "base/text.hpp"
#include "cli/console.hpp"
#include "cli/selection.hpp"
#include "cli/vendors.hpp"
#include "grade/grader.hpp"
#include "report/json.hpp"
#include "report/terminal.hpp"
#include "scenario/regrade.hpp"
#include "scenario/secrets.hpp"

namespace sandlot::cli {
namespace {

namespace fs = std::filesystem;

/// Finds today's scenario for each trial, and loads each file once.
class Scenarios {
 public:
  explicit Scenarios(Arguments arguments) : arguments_(std::move(arguments)) {}

  const Scenario& of(const StoredTrial& trial, const fs::path& recording) {
    const std::vector<Scenario>& scenarios = load(paths_for(trial, recording));
    if (trial.scenario.empty() && scenarios.size() == 1) return scenarios.front();
    const auto found = std::ranges::find(scenarios, trial.scenario, &Scenario::name);
    if (found != scenarios.end()) return *found;
    throw InvalidInput(trial.scenario.empty()
                           ? fmt::format("{} is of no scenario, so --checks must name exactly one", recording.string())
                           : fmt::format("{} is of the scenario \"{}\", which is not among those that were loaded",
                                         recording.string(), trial.scenario),
                       "name its file with --checks, or leave it out with --scenario");
  }

 private:
  /// None stands for those of sandlot.yaml.
  std::vector<std::string> paths_for(const StoredTrial& trial, const fs::path& recording) const {
    if (arguments_.has("--checks")) return arguments_.all("--checks");
    if (trial.scenario.empty())
      throw InvalidInput(fmt::format("{} is of no scenario", recording.string()), "name one with --checks FILE");
    std::error_code error;
    const bool is_there = trial.scenario_file.starts_with("library:") || fs::exists(trial.scenario_file, error);
    return is_there ? std::vector{trial.scenario_file} : std::vector<std::string>();
  }

  const std::vector<Scenario>& load(const std::vector<std::string>& paths) {
    const auto [loaded, is_new] = loaded_.try_emplace(paths);
    if (!is_new) return loaded->second;
    arguments_.given.erase("PATH");
    if (!paths.empty()) arguments_.given["PATH"] = paths;
    loaded->second = load_scenarios(arguments_).scenarios;
    return loaded->second;
  }

  Arguments arguments_;
  std::map<std::vector<std::string>, std::vector<Scenario>> loaded_;
};

ScenarioRecord& record_for(RunRecord& run, const Scenario& scenario) {
  const auto found = std::ranges::find(run.scenarios, scenario.name, &ScenarioRecord::name);
  if (found != run.scenarios.end()) return *found;
  return run.scenarios.emplace_back(ScenarioRecord{.name = scenario.name,
                                                   .description = scenario.description,
                                                   .file = scenario.source.location().file,
                                                   .tags = scenario.tags,
                                                   .min_pass_rate = scenario.min_pass_rate});
}

}  // namespace

int regrade(const Arguments& arguments, const std::vector<fs::path>& recordings) {
  Scenarios scenarios(arguments);
  RunRecord run;
  std::string changes;
  for (const fs::path& file : recordings) {
    const StoredTrial trial = read_recording(file);
    std::vector<Scenario> judged{scenarios.of(trial, file)};
    // Only now, as loading a file of Python listens for signals by itself.
    const process::Interrupt interrupt;
    appoint_judges(judged, environment_mask(), interrupt);
    const Scenario& scenario = judged.front();
    const Conduct conduct = Scorer(scenario, trial, interrupt).conduct(trial.evidence);
    TrialRecord record = Grader().grade(scenario.criteria, trial.evidence, conduct, trial.number);
    run.signal = interrupt.signal();
    if (run.signal != 0) break;
    if (!trial.scenario.empty() && !trial.is_masked && !is_trial_of(scenario, trial))
      record.loose_ends.emplace_back("the scenario's world, task or steps have changed since this trial ran");
    if (!trial.scenario.empty() && trial.status != to_string(record.status)) {
      changes += printable(fmt::format("{} #{} was {}, and is now {}", scenario.name, trial.number, trial.status,
                                       to_string(record.status))) +
                 "\n";
    }
    mask_texts(record, environment_mask());
    ScenarioRecord& results = record_for(run, scenario);
    results.trials.push_back(std::move(record));
    ++results.planned_trials;
  }
  print(arguments.has("--json")
            ? report::json(run)
            : report::terminal(run, output_style()) + (changes.empty() ? "No verdict has changed.\n" : changes));
  return run.exit_status();
}

}  // namespace sandlot::cli
