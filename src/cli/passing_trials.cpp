#include "cli/passing_trials.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "base/text.hpp"
#include "cli/console.hpp"
#include "cli/library.hpp"
#include "cli/network_options.hpp"
#include "cli/progress.hpp"
#include "cli/recordings.hpp"
#include "cli/selection.hpp"
#include "cli/settings.hpp"
#include "cli/warning.hpp"
#include "history/runs.hpp"
#include "process/command.hpp"
#include "report/terminal.hpp"
#include "scenario/regrade.hpp"

namespace sandlot::cli {
namespace {

namespace fs = std::filesystem;

/// Of a scenario's many stored trials, the newest few tell whether any fits.
constexpr std::size_t stored_trials_tried = 3;

void take_from(const std::vector<fs::path>& files, const RunPlan& plan, std::vector<PassingTrial>& trials) {
  for (const fs::path& file : files) {
    StoredTrial trial = read_recording(file);
    const auto scenario = std::ranges::find(plan.scenarios, trial.scenario, &Scenario::name);
    if (scenario == plan.scenarios.end() || trial.status != "pass") continue;
    PassingTrial& found = trials[static_cast<std::size_t>(scenario - plan.scenarios.begin())];
    if (!found.trial && (trial.is_masked || is_trial_of(*scenario, trial))) found = {std::move(trial), file.string()};
  }
}

PassingTrial stored_pass(const Arguments& arguments, const Scenario& scenario) {
  try {
    auto files = passed_trial_files(data_folder(arguments), scenario.name);
    files.resize(std::min(files.size(), stored_trials_tried));
    for (const fs::path& file : files) {
      StoredTrial trial = read_recording(file);
      if (is_trial_of(scenario, trial)) return {std::move(trial), file.string()};
    }
  } catch (const InvalidInput& damage) {
    warn(damage.what());
  }
  return {};
}

std::string failure_text(const Scenario& scenario, const TrialRecord& trial) {
  const ScenarioRecord record{.name = scenario.name, .planned_trials = 1, .trials = {trial}};
  return "  it needs a trial that passes, and this one did not:\n" + report::findings_text(record, {});
}

}  // namespace

std::vector<Option> with_trial_options(std::vector<Option> own) {
  own.insert(own.begin(), {.name = "PATH",
                           .help = "Scenario files, folders or library:NAME (default: `scenarios` in sandlot.yaml)",
                           .repeats = true});
  own.insert(own.end(),
             {{"--from", "RECORDING", "Take the passing trials from a file, a folder, or a run's id or \"last\""},
              {.name = "--filter",
               .value = "GLOB",
               .help = "Only scenarios whose name or tag matches; may be repeated",
               .repeats = true},
              {"--seed", "N", "The seed of a passing trial that has to be run (default: 1)"},
              {"--jobs", "N", "How many agents to run at once (default: 1)"},
              proxy_option(),
              allow_host_option(),
              isolate_option(),
              {"--json", "", "Print JSON"},
              data_option()});
  return with_library_options(std::move(own));
}

RunPlan plan_of(const Arguments& arguments, LoadedSuite suite) {
  RunPlan plan{.seed = arguments.integer("--seed", 0, max_seed).value_or(suite.project.seed.value_or(1)),
               .jobs = static_cast<std::size_t>(
                   arguments.integer("--jobs", 1, max_jobs).value_or(suite.project.jobs.value_or(1))),
               .environment = process::current_environment(),
               .has_proxy = wants_proxy(arguments),
               .confinement = read_confinement(arguments, suite)};
  apply_filters(suite.scenarios, arguments.all("--filter"));
  for (Scenario& scenario : suite.scenarios) {
    if (scenario.skip) {
      tell(arguments, printable(fmt::format("SKIP  {}  {}", scenario.name, *scenario.skip)) + "\n");
      continue;
    }
    if (!arguments.trailing.empty()) scenario.agent = with_command(scenario.agent, arguments.trailing);
    std::ranges::copy(allowed_hosts(arguments, scenario.sample.ready.blueprint()),
                      std::back_inserter(scenario.allowed_hosts));
    scenario.trials = 1;
    plan.scenarios.push_back(std::move(scenario));
  }
  return plan;
}

void run_once_each(const RunPlan& settings, std::vector<Scenario> scenarios, const process::Interrupt& interrupt,
                   const std::function<void(std::size_t, const FinishedTrial&)>& finished) {
  if (scenarios.empty()) return;
  RunPlan plan = settings;
  plan.scenarios = std::move(scenarios);
  plan.precedents.resize(plan.scenarios.size());
  raise(check_plan(plan));
  Progress progress(std::ssize(plan.scenarios));
  run_plan(plan, interrupt,
           {.trial_started = [&](std::size_t position, std::int64_t) { progress.start(plan.scenarios[position].name); },
            .trial_finished =
                [&](std::size_t position, const FinishedTrial& trial) {
                  finished(position, trial);
                  progress.finish(plan.scenarios[position].name);
                },
            .scenario_finished = [](const ScenarioRecord&) {}});
}

std::vector<PassingTrial> passing_trials(const Arguments& arguments, const RunPlan& plan, Source source,
                                         const process::Interrupt& interrupt) {
  std::vector<PassingTrial> trials(plan.scenarios.size());
  if (const auto from = arguments.text("--from")) {
    for (PassingTrial& each : trials)
      each.lack = printable(fmt::format("  {} has no passing trial of it, with today's world and task", *from)) + "\n";
    take_from(recording_files(arguments, *from), plan, trials);
    return trials;
  }
  std::vector<std::size_t> lacking;
  std::vector<Scenario> scenarios;
  for (std::size_t at = 0; at < trials.size(); ++at) {
    if (source == Source::stored_runs) trials[at] = stored_pass(arguments, plan.scenarios[at]);
    if (trials[at].trial) continue;
    trials[at].lack = "  it was interrupted\n";
    lacking.push_back(at);
    scenarios.push_back(plan.scenarios[at]);
  }
  const auto has_agent = [](const Scenario& scenario) { return !scenario.agent.argv.empty(); };
  if (!scenarios.empty() && std::ranges::all_of(scenarios, has_agent))
    tell(arguments, fmt::format("{} first, for a trial that passes.\n", count_of(scenarios.size(), "agent run")));
  run_once_each(plan, std::move(scenarios), interrupt, [&](std::size_t position, const FinishedTrial& trial) {
    const Scenario& scenario = plan.scenarios[lacking[position]];
    trials[lacking[position]] = trial.record.status == Status::pass
                                    ? PassingTrial{recording_of(scenario, trial)}
                                    : PassingTrial{.lack = failure_text(scenario, trial.record)};
  });
  return trials;
}

void tell(const Arguments& arguments, std::string_view text) { (arguments.has("--json") ? print_error : print)(text); }

int exit_status(bool has_findings, bool is_complete, const process::Interrupt& interrupt) {
  constexpr int signalled = 128;
  if (interrupt.signal() != 0) return signalled + interrupt.signal();
  return exit_with(has_findings ? Exit::failed : is_complete ? Exit::passed : Exit::incomplete);
}

}  // namespace sandlot::cli
