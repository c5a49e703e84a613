#include "cli/run_plan.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <chrono>
#include <map>
#include <utility>

#include "base/encoding.hpp"
#include "base/hash.hpp"
#include "base/text.hpp"
#include "cli/comparison.hpp"
#include "cli/network_options.hpp"
#include "cli/report_files.hpp"
#include "cli/revision.hpp"
#include "cli/selection.hpp"
#include "cli/settings.hpp"
#include "history/baseline.hpp"
#include "process/command.hpp"
#include "scenario/fingerprint.hpp"

namespace sandlot::cli {
namespace {

/// What flags and variables say of trials.
struct Numbers {
  std::optional<std::int64_t> trials;
  std::optional<std::size_t> most_trials;  ///< Under `--trials auto`
  std::optional<std::int64_t> seed;
  std::optional<std::int64_t> jobs;
};

std::optional<std::int64_t> flag_or_variable(const Arguments& arguments, const char* flag, const char* variable,
                                             std::int64_t min, std::int64_t max) {
  if (arguments.has(flag)) return arguments.integer(flag, min, max);
  const auto value = setting(variable);
  return value ? std::optional(parse_whole_number(variable, *value, min, max)) : std::nullopt;
}

Numbers read_numbers(const Arguments& arguments) {
  Numbers numbers;
  if ((arguments.has("--trials") ? arguments.text("--trials") : setting("SANDLOT_TRIALS")) == "auto") {
    const auto most = flag_or_variable(arguments, "--max-trials", "SANDLOT_MAX_TRIALS", 1, max_trials);
    numbers.most_trials = most ? static_cast<std::size_t>(*most) : default_max_trials;
  } else if (arguments.has("--max-trials")) {
    throw InvalidInput("--max-trials needs --trials auto");
  } else {
    numbers.trials = flag_or_variable(arguments, "--trials", "SANDLOT_TRIALS", 1, max_trials);
  }
  numbers.seed = flag_or_variable(arguments, "--seed", "SANDLOT_SEED", 0, max_seed);
  numbers.jobs = flag_or_variable(arguments, "--jobs", "SANDLOT_JOBS", 1, max_jobs);
  return numbers;
}

/// Deals the scenarios out in turn, keeps this shard's, and notes what all shards must agree on.
void take_shard(RunPlan& plan, const std::map<std::string, Precedent>& precedents, Shard& shard) {
  std::string shared = fmt::format("{} {}", plan.seed, plan.design.max_trials.value_or(0));
  std::vector<Scenario> own;
  for (Scenario& scenario : plan.scenarios) {
    shared += fmt::format("\n{} {} {} {}", precedents.at(scenario.name).fingerprint.digest, scenario.trials,
                          scenario.skip.has_value(), scenario.name);
    const bool is_own = std::ssize(shard.scenarios) % shard.count == shard.index - 1;
    shard.scenarios.push_back(scenario.name);
    if (is_own) own.push_back(std::move(scenario));
  }
  if (own.empty()) {
    throw InvalidInput(fmt::format("shard {}/{} has no scenario", shard.index, shard.count),
                       fmt::format("use no more shards than the {}", count_of(shard.scenarios.size(), "scenario")));
  }
  shard.digest = to_hex(sha256(shared));
  plan.scenarios = std::move(own);
}

void keep_users_of(std::vector<Scenario>& scenarios, const std::string& spec_id) {
  std::erase_if(scenarios, [&](const Scenario& each) { return std::ranges::count(spec_ids_of(each), spec_id) == 0; });
  if (scenarios.empty()) {
    throw InvalidInput(fmt::format("no selected scenario's world has the spec_id \"{}\"", spec_id),
                       "`sandlot spec list` shows the registered descriptions");
  }
}

/// Whether this run's results are likely to be what later runs are held to.
bool makes_baselines(const RunRecord& run) {
  const std::string& branch = run.source.branch;
  return can_move_baselines(run) &&
         (branch.empty() || branch == run.source.base_branch || branch == run.comparison.against);
}

}  // namespace

RunPlan make_plan(const Arguments& arguments, RunRecord& run) {
  const Numbers numbers = read_numbers(arguments);
  run.shard = parse_shard(arguments);
  run.fail_on = parse_fail_on(arguments).value_or(FailOn::failure);
  LoadedSuite suite = load_scenarios(arguments);
  run.started_at = std::chrono::floor<std::chrono::seconds>(wall_clock());
  run.suite = suite.name;
  run.source = find_revision();
  run.checks_from = suite.checks_from;
  const bool wants_baseline = baseline_option(arguments) || numbers.most_trials || run.fail_on == FailOn::regression;
  const auto precedents = compare_suite(arguments, suite, wants_baseline, run);

  std::optional<Confinement> confinement = read_confinement(arguments, suite);
  std::ranges::transform(suite.scenarios, std::back_inserter(run.unselected), &Scenario::name);
  apply_filters(suite.scenarios, arguments.all("--filter"));
  if (const auto id = arguments.text("--spec-id")) keep_users_of(suite.scenarios, *id);
  RunPlan plan{.scenarios = std::move(suite.scenarios),
               .seed = numbers.seed.value_or(suite.project.seed.value_or(1)),
               .jobs = static_cast<std::size_t>(numbers.jobs.value_or(suite.project.jobs.value_or(1))),
               .environment = process::current_environment(),
               .design = {.scenarios = 0, .max_trials = numbers.most_trials, .measures = makes_baselines(run)},
               .on_baseline_seeds = numbers.most_trials && !numbers.seed,
               .has_proxy = wants_proxy(arguments),
               .confinement = std::move(confinement)};
  run.proxied = plan.has_proxy;
  run.isolated = plan.confinement && plan.confinement->bubblewrap;
  for (Scenario& scenario : plan.scenarios) {
    scenario.trials = numbers.trials.value_or(scenario.trials);
    if (!arguments.trailing.empty()) scenario.agent = with_command(scenario.agent, arguments.trailing);
    std::ranges::copy(allowed_hosts(arguments, scenario.sample.ready.blueprint()),
                      std::back_inserter(scenario.allowed_hosts));
    std::erase(run.unselected, scenario.name);
    if (!scenario.skip) ++plan.design.scenarios;
  }
  if (run.shard) take_shard(plan, precedents, *run.shard);
  for (const Scenario& scenario : plan.scenarios) {
    plan.precedents.push_back(precedents.at(scenario.name));
    if (!plan.precedents.back().baseline) continue;
    std::erase_if(run.comparison.others, [&](const Baseline& other) { return other.scenario == scenario.name; });
  }
  raise(check_plan(plan));
  return plan;
}

}  // namespace sandlot::cli
