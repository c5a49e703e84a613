#include <fmt/core.h>

#include <algorithm>
#include <utility>

#include "cli/archivist.hpp"
#include "cli/comparison.hpp"
#include "cli/console.hpp"
#include "cli/invocation.hpp"
#include "cli/library.hpp"
#include "cli/network_options.hpp"
#include "cli/notify.hpp"
#include "cli/progress.hpp"
#include "cli/report_files.hpp"
#include "cli/run_plan.hpp"
#include "cli/settings.hpp"
#include "cli/vendors.hpp"
#include "report/terminal.hpp"
#include "scenario/secrets.hpp"

namespace sandlot::cli {
namespace {

/// Adds the results to `run`.
void run_with_progress(const RunPlan& plan, const Mask& mask, Archivist& archivist, const process::Interrupt& interrupt,
                       RunRecord& run) {
  std::int64_t total = 0;
  for (const Scenario& scenario : plan.scenarios) total += scenario.skip ? 0 : scenario.trials;
  Progress progress(plan.design.max_trials ? 0 : total);
  const auto title = [&](std::size_t position, std::int64_t trial) {
    const Scenario& scenario = plan.scenarios[position];
    return scenario.trials > 1 || plan.design.max_trials ? fmt::format("{} #{}", scenario.name, trial) : scenario.name;
  };
  const RunObserver observer{
      .trial_started = [&](std::size_t position, std::int64_t trial) { progress.start(title(position, trial)); },
      .trial_finished =
          [&](std::size_t position, const FinishedTrial& trial) {
            archivist.add(position, plan.scenarios[position], trial);
            progress.finish(title(position, trial.record.number));
          },
      .scenario_finished =
          [&](const ScenarioRecord& scenario) {
            progress.print_above(report::scenario_text(scenario, output_style()));
            const Agent& agent = plan.scenarios[run.scenarios.size()].agent;
            run.scenarios.push_back(scenario);
            run.scenarios.back().agent = mask.text(command_of(agent));
            archivist.update(run);
          }};
  const RunRecord results = run_plan(plan, interrupt, observer);
  run.signal = results.signal;
  run.elapsed = results.elapsed;
}

int run(const Arguments& arguments) {
  require_empty_output(arguments);
  const auto files = report_files(arguments, {baseline_file(arguments).value_or("")});
  empty_stale_reports(files);
  RunRecord record;
  RunPlan plan = make_plan(arguments, record);
  // Trials cost money, so a report that cannot be written is found out before any runs.
  std::ranges::for_each(files, empty_file);
  const process::Interrupt interrupt;
  const Mask mask(secrets_of(plan));
  appoint_judges(plan.scenarios, mask, interrupt);
  Archivist archivist(arguments, mask);
  archivist.update(record);
  print(report::heading_text(record, output_style()));
  run_with_progress(plan, mask, archivist, interrupt, record);
  record.invocations = {describe_invocation(arguments, mask)};
  archivist.finish(record);
  print(report::summary_text(record, output_style()));
  write_reports(arguments, record, archivist.whereabouts());
  announce(record, arguments, interrupt);
  return record.exit_status();
}

std::vector<Option> run_options() {
  std::vector<Option> options{
      {.name = "PATH",
       .help = "Scenario files, folders or library:NAME (default: `scenarios` in sandlot.yaml)",
       .repeats = true},
      {"--trials", "N|auto",
       "How often to run each scenario (default: its `trials`, or 1); auto: until the evidence decides"},
      {"--max-trials", "N", fmt::format("Where --trials auto gives up (default: {})", default_max_trials)},
      {"--seed", "N", "The first trial's seed; the others count up from it (default: 1)"},
      {"--jobs", "N", "How many trials to run at once (default: 1)"},
      {.name = "--filter",
       .value = "GLOB",
       .help = "Only scenarios whose name or tag matches; may be repeated",
       .repeats = true},
      {"--spec-id", "ID", "Only scenarios whose world has this registered API description"},
      {"--shard", "I/N", "Only the Ith of N shares of the scenarios; `sandlot report` merges their JSON reports"},
      {"--baseline", "BRANCH|REPORT.json", "What to compare with (default: the base branch's baseline)"},
      {"--suite", "NAME", "The name under which baselines are kept (default: the scenarios' folders)"},
      {"--checks-from", "REF", "Read the scenarios from this git revision, and the agent from the working tree"},
      {"--output", "DIR", "An empty folder for the run's logs and reports, which is never pruned"},
      proxy_option(),
      allow_host_option(),
      isolate_option(),
      fail_on_option(),
      notify_option(),
  };
  for (Option& option : report_options(false)) options.push_back(std::move(option));
  options.push_back(data_option());
  return options;
}

}  // namespace

Command run_command() {
  return {.name = "run",
          .summary = "Run an agent against scenarios and grade what it did",
          .options = with_library_options(run_options()),
          .trailing = "the agent's command, which replaces the one in the files",
          .run = run,
          .examples = {"sandlot run scenarios/ -- python3 agent.py",
                       "sandlot run library:slack --trials 5 --junit results.xml -- node agent.mjs"}};
}

}  // namespace sandlot::cli
