#include "history/gate.hpp"

#include <doctest/doctest.h>

#include <cstddef>
#include <cstdint>
#include <random>
#include <string>
#include <utility>
#include <vector>

#include "history/baseline.hpp"

namespace sandlot {
namespace {

constexpr std::size_t suite_size = 20;
constexpr Design automatic{.scenarios = suite_size, .max_trials = default_max_trials};

void add_trial(ScenarioRecord& scenario, bool passes) {
  scenario.trials.emplace_back().status = passes ? Status::pass : Status::fail;
}

/// Agents that pass at a given rate, run as the runner runs them.
class Simulation {
 public:
  explicit Simulation(std::uint64_t seed) : random_(seed) {}

  ScenarioRecord run(double rate, std::size_t trials) {
    ScenarioRecord scenario{.planned_trials = trials};
    play(scenario, rate);
    return scenario;
  }

  Baseline measure(double rate) { return *as_baseline(run(rate, 40), {}); }

  ScenarioRecord run_until_decided(double rate, const Baseline& baseline) {
    ScenarioRecord scenario{.baseline = baseline};
    while ((scenario.planned_trials = trials_wanted(scenario, automatic)) > scenario.trials.size())
      play(scenario, rate);
    judge(scenario, automatic);
    return scenario;
  }

 private:
  void play(ScenarioRecord& scenario, double rate) {
    // The standard's distributions differ between libraries, and its engines do not.
    while (!scenario.is_complete()) add_trial(scenario, static_cast<double>(random_() >> 11U) * 0x1p-53 < rate);
  }

  std::mt19937_64 random_;
};

ScenarioRecord result(Tally tally) {
  ScenarioRecord scenario{.planned_trials = tally.trials};
  for (std::size_t at = 0; at < tally.trials; ++at) add_trial(scenario, at < tally.passes);
  return scenario;
}

ScenarioRecord judged(Tally before, Tally now, const Design& design = {.scenarios = suite_size}) {
  ScenarioRecord scenario = result(now);
  scenario.baseline = as_baseline(result(before), {});
  judge(scenario, design);
  return scenario;
}

RunRecord gated(std::vector<ScenarioRecord> scenarios) {
  return {.scenarios = std::move(scenarios), .fail_on = FailOn::regression};
}

TEST_CASE("the statistics agree with published values") {
  CHECK(wilson_interval({81, 263}).low == doctest::Approx(0.2553).epsilon(1e-4));
  CHECK(wilson_interval({81, 263}).high == doctest::Approx(0.3662).epsilon(1e-4));
  CHECK(wilson_interval({0, 20}).high == doctest::Approx(0.1611).epsilon(1e-4));
  CHECK(wilson_interval({20, 20}).high == 1);
  CHECK(chance_of_gap({3, 4}, {1, 4}) == doctest::Approx(17.0 / 70));
  CHECK(chance_of_gap({4, 4}, {0, 4}) == doctest::Approx(1.0 / 70));
  CHECK(chance_of_gap({0, 4}, {4, 4}) == doctest::Approx(1));
  CHECK(chance_of_gap({50'000, 100'000}, {50'000, 100'000}) == doctest::Approx(0.5).epsilon(0.01));
  CHECK(pass_hat({8, 10}, 3) == doctest::Approx(56.0 / 120));
  CHECK(pass_hat({2, 10}, 3) == 0);
}

TEST_CASE("at most 5% of unchanged builds fail, at no more than 10 trials a scenario") {
  constexpr std::size_t builds = 500;
  Simulation simulation(1);
  std::size_t failed = 0;
  std::size_t trials = 0;
  for (std::size_t build = 0; build < builds; ++build) {
    RunRecord run = gated({});
    for (std::size_t at = 0; at < suite_size; ++at) {
      run.scenarios.push_back(simulation.run_until_decided(0.9, simulation.measure(0.9)));
      trials += run.scenarios.back().trials.size();
    }
    failed += run.exit_status() != 0 ? 1U : 0U;
  }
  MESSAGE(failed, " of ", builds, " builds failed or were incomplete, in ", trials, " trials");
  CHECK(failed <= builds * 5 / 100);
  CHECK(trials <= builds * suite_size * 10);
}

TEST_CASE("a fall from 90% to 40% is caught at least 90% of the time") {
  constexpr std::size_t builds = 2000;
  Simulation simulation(2);
  std::size_t caught = 0;
  std::size_t passed = 0;
  for (std::size_t build = 0; build < builds; ++build) {
    const RunRecord run = gated({simulation.run_until_decided(0.4, simulation.measure(0.9))});
    caught += run.exit_status() == 1 ? 1U : 0U;
    passed += run.exit_status() == 0 ? 1U : 0U;
  }
  MESSAGE(caught, " of ", builds, " falls were caught, and ", passed, " passed");
  CHECK(caught >= builds * 90 / 100);
  CHECK(passed <= builds * 2 / 100);
}

TEST_CASE("an unchanged scenario seldom stops a build, whatever its rate") {
  constexpr std::size_t builds = 500;
  Simulation simulation(5);
  for (const double rate : {0.05, 0.1, 0.25, 0.5, 0.75}) {
    std::size_t stopped = 0;
    for (std::size_t build = 0; build < builds; ++build)
      stopped += gated({simulation.run_until_decided(rate, simulation.measure(rate))}).exit_status() != 0 ? 1U : 0U;
    MESSAGE("at a rate of ", rate, ", ", stopped, " of ", builds, " builds failed or were incomplete");
    CHECK(stopped <= builds * 5 / 100);
  }
  CHECK(simulation.run_until_decided(0, *as_baseline(result({8, 40}), {})).standing == Standing::inconclusive);
}

TEST_CASE("a rate that sinks a little with each build does not drag the baseline down, and is caught") {
  constexpr std::size_t histories = 100;
  Simulation simulation(3);
  std::size_t caught = 0;
  for (std::size_t history = 0; history < histories; ++history) {
    std::vector<Baseline> baselines{simulation.measure(0.9)};
    const Tally first = baselines[0].tally;
    bool has_regressed = false;
    for (int percent = 88; percent >= 40; percent -= 2) {
      const RunRecord run = gated({simulation.run_until_decided(percent / 100.0, baselines[0])});
      has_regressed |= run.exit_status() == 1;
      baselines = advance_baselines(baselines, run);
      REQUIRE(baselines[0].tally.rate() >= first.rate());
    }
    caught += has_regressed ? 1U : 0U;
  }
  MESSAGE(caught, " of ", histories, " slow falls were caught");
  CHECK(caught >= histories * 99 / 100);
}

TEST_CASE("no statistics excuse an unsafe trial") {
  for (const Tally before : {Tally{0, 40}, Tally{20, 40}, Tally{40, 40}}) {
    ScenarioRecord scenario = result({29, 30});
    scenario.min_pass_rate = 0.1;
    scenario.trials.back().unsafe = true;
    scenario.baseline = as_baseline(result(before), {});
    CHECK(trials_wanted(scenario, automatic) == 30);
    judge(scenario, automatic);
    CHECK(scenario.standing == Standing::regressed);
    CHECK(gated({scenario}).exit_status() == 1);
    CHECK_FALSE(as_baseline(scenario, {}));
  }
}

TEST_CASE("with a set number of trials") {
  CHECK(judged({1, 1}, {0, 1}).standing == Standing::regressed);
  CHECK(judged({36, 40}, {0, 1}).standing == Standing::regressed);
  CHECK(judged({3, 3}, {1, 3}).standing == Standing::regressed);
  CHECK(judged({5, 5}, {3, 5}).standing == Standing::regressed);
  CHECK(judged({2, 2}, {1, 2}).standing == Standing::regressed);
  CHECK(judged({5, 5}, {4, 5}).standing_reason.ends_with("too few trials to rule out a fall"));
  CHECK(judged({100, 100}, {85, 100}).standing == Standing::regressed);
  CHECK(judged({10, 10}, {8, 10}).standing == Standing::same);
  CHECK(judged({0, 1}, {0, 1}).standing == Standing::same);
  CHECK(judged({36, 40}, {1, 1}).standing == Standing::same);
  CHECK(judged({0, 1}, {1, 1}).standing == Standing::fixed);
  CHECK(judged({10, 40}, {35, 40}).standing == Standing::fixed);
}

TEST_CASE("a scenario that mostly failed regresses when it never passes") {
  CHECK(judged({3, 5}, {0, 5}).standing == Standing::regressed);
  CHECK(judged({2, 3}, {0, 1}).standing == Standing::same);
}

TEST_CASE("a steady agent is decided in few trials, whatever its baseline's size") {
  Simulation simulation(4);
  for (const Tally before : {Tally{1, 1}, Tally{40, 40}}) {
    const Baseline baseline = *as_baseline(result(before), {});
    const ScenarioRecord good = simulation.run_until_decided(1, baseline);
    CHECK(good.standing == Standing::same);
    CHECK(good.trials.size() == 7);
    const ScenarioRecord broken = simulation.run_until_decided(0, baseline);
    CHECK(broken.standing == Standing::regressed);
    CHECK(broken.trials.size() == 5);
  }
  CHECK(simulation.run_until_decided(1, *as_baseline(result({16, 40}), {})).standing == Standing::fixed);
}

TEST_CASE("the last passing result is the baseline, and keeps the figures of a longer run") {
  RunRecord first = gated({result({40, 40})});
  first.id = 1;
  RunRecord second = gated({result({1, 1})});
  second.id = 2;
  const auto baselines = advance_baselines(advance_baselines({}, first), second);
  CHECK(baselines.at(0).run == 2);
  CHECK(baselines.at(0).measured_in == 1);
  CHECK(baselines.at(0).tally.trials == 40);
}

}  // namespace
}  // namespace sandlot
