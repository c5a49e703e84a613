#include "history/gate.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <string>
#include <utility>
#include <vector>

namespace sandlot {
namespace {

/// The most that the exact tests of one run may add to the chance of failing an unchanged agent.
constexpr double false_alarm_risk = 0.05;
/// A scenario is cleared once its trials are this much likelier at the baseline's rate than after a fall.
constexpr double clearing_ratio = 100;
/// That fall divides the odds of passing by this: from 90% to 43%, or from 70% to 16%.
constexpr double fall_in_odds = 12;
/// A baseline of a few dozen trials cannot show a higher rate, and one bad trial must not be taken for a fall.
constexpr double highest_assumed_rate = 0.9;
/// A scenario that passes this often is held to the rule of single trials.
constexpr double reliable_rate = 0.75;
/// A failing scenario that keeps less than this share of such a rate has regressed, however few its trials.
constexpr double least_share_kept = 2.0 / 3;
/// A baseline whose whole interval lies below this has too few passes for either test to decide much.
constexpr double poor_rate = 0.5;
/// Against such a baseline, a gap that is likelier than this by chance is no cause for doubt.
constexpr double ordinary_gap = 0.1;
constexpr std::size_t first_look = 5;
/// How many passes in a row are paid for to show that a scenario is fixed.
constexpr std::size_t longest_streak = 20;

/// The numbers of trials at which the exact test is made: 5, 10, 20 and so on, and the last.
std::vector<std::size_t> looks(std::size_t max_trials) {
  std::vector<std::size_t> all;
  for (std::size_t at = first_look; at < max_trials; at *= 2) all.push_back(at);
  all.push_back(max_trials);
  return all;
}

std::size_t next_look(std::size_t trials, std::size_t max_trials) {
  const auto all = looks(max_trials);
  const auto next = std::ranges::upper_bound(all, trials);
  return next == all.end() ? max_trials : *next;
}

/// Bonferroni's share of the risk for one test.
double level(const Design& design) {
  const std::size_t tests = design.scenarios * (design.max_trials ? looks(*design.max_trials).size() : 1);
  return false_alarm_risk / static_cast<double>(std::max<std::size_t>(tests, 1));
}

/// Wald's sequential test: how many more passes in a row would rule out a fall.
std::size_t passes_to_clear(Tally before, Tally now) {
  if (before.passes == 0) return 0;
  const double kept = std::min(before.rate(), highest_assumed_rate);
  const double fallen = kept / (kept + fall_in_odds * (1 - kept));
  const double lacking =
      std::log(clearing_ratio) + static_cast<double>(now.failures()) * std::log((1 - fallen) / (1 - kept));
  const auto needed = static_cast<std::size_t>(std::ceil(lacking / std::log(kept / fallen)));
  return needed - std::min(needed, now.passes);
}

/// Whether the test, at one of its looks, shows a fall. A perfect baseline may be too small for it to show any.
bool has_fallen(Tally before, Tally now, const Design& design) {
  if (next_look(now.trials - 1, *design.max_trials) != now.trials) return false;
  return chance_of_gap(before, now) <= level(design) || (before.is_perfect() && now.passes == 0);
}

/// With a set number of trials, which may be too few for the exact test: pass to fail, if much of the baseline's rate
/// is gone too; or no pass at all, where one was due.
bool has_collapsed(const Baseline& baseline, const ScenarioRecord& scenario) {
  const Tally now = scenario.tally();
  if (now.passes == 0 && std::pow(1 - baseline.tally.rate(), now.trials) <= false_alarm_risk) return true;
  const bool used_to_pass = baseline.status != Status::fail || baseline.tally.rate() >= reliable_rate;
  return used_to_pass && scenario.status() == Status::fail && now.rate() < baseline.tally.rate() * least_share_kept;
}

/// A scenario that seldom passed has little rate to lose, but its checks do.
std::optional<std::string> newly_broken_check(const Baseline& baseline, const ScenarioRecord& scenario) {
  for (const CheckRecord& check : scenario.trials.front().checks) {
    const auto fails_in = [&](const TrialRecord& trial) {
      return std::ranges::any_of(trial.checks, [&](const CheckRecord& each) {
        return each.name == check.name && each.status == Status::fail;
      });
    };
    if (std::ranges::count(baseline.failed_checks, check.name) == 0 && std::ranges::all_of(scenario.trials, fails_in))
      return check.name;
  }
  return {};
}

bool is_fixed(Tally before, Tally now, const Design& design) {
  if (before.is_perfect()) return false;
  if (now.is_perfect() && (before.passes == 0 || now.trials >= before.trials)) return true;
  return chance_of_gap(now, before) <= level(design);
}

/// Whether an unbroken run of passes is on its way to show a fix.
bool may_be_fixed(Tally before, Tally now, const Design& design) {
  const std::size_t streak = std::min(longest_streak, *design.max_trials);
  return now.is_perfect() && !is_fixed(before, now, design) && chance_of_gap({streak, streak}, before) <= level(design);
}

/// Whether more trials could still put the scenario on the other side of a `min_pass_rate` below 1.
bool straddles_threshold(const ScenarioRecord& scenario) {
  const auto [low, high] = wilson_interval(scenario.tally());
  return scenario.min_pass_rate < 1 && low < scenario.min_pass_rate && scenario.min_pass_rate <= high;
}

/// Wald's test needs passes, of which an unchanged scenario with a low rate may not have enough.
bool is_cleared(Tally before, Tally now) {
  if (passes_to_clear(before, now) == 0) return true;
  if (now.trials < longest_streak) return false;
  return now.rate() >= before.rate() ||
         (wilson_interval(before).high < poor_rate && chance_of_gap(before, now) > ordinary_gap);
}

std::string doubt(Tally before) {
  std::string words = ", which neither shows a fall nor rules one out";
  if (before.trials >= longest_streak) return words;
  return fmt::format("{}; a baseline of --trials {} would tell more", words, default_max_trials);
}

std::pair<Standing, std::string> standing_of(const ScenarioRecord& scenario, const Design& design) {
  const Baseline* baseline = scenario.comparable_baseline();
  if (baseline == nullptr)
    return {Standing::fresh, scenario.baseline ? "the test has changed since its baseline" : "it has no baseline"};
  if (scenario.is_unsafe()) return {Standing::regressed, "a trial was unsafe, and none of the baseline's was"};
  if (scenario.count(Status::error) > 0 || !scenario.is_complete())
    return {Standing::inconclusive, "not every trial reached a verdict"};

  const Tally before = baseline->tally;
  const Tally now = scenario.tally();
  const std::string figures =
      fmt::format("{} of {} passed, against {} of {}", now.passes, now.trials, before.passes, before.trials);
  const bool fell = design.max_trials
                        ? has_fallen(before, now, design)
                        : chance_of_gap(before, now) <= level(design) || has_collapsed(*baseline, scenario);
  if (fell) return {Standing::regressed, figures};
  if (const auto check = newly_broken_check(*baseline, scenario))
    return {Standing::regressed, fmt::format("the check \"{}\" now fails too", *check)};
  if (is_fixed(before, now, design)) return {Standing::fixed, figures};
  if (is_cleared(before, now)) return {Standing::same, figures};
  if (design.max_trials) return {Standing::inconclusive, figures + doubt(before)};
  return {Standing::same, now.rate() < before.rate() ? figures + ", too few trials to rule out a fall" : figures};
}

}  // namespace

std::size_t trials_wanted(const ScenarioRecord& scenario, const Design& design) {
  const std::size_t most = *design.max_trials;
  const std::size_t done = scenario.trials.size();
  const Baseline* baseline = scenario.comparable_baseline();
  if (done == 0) return next_look(0, most);
  if (done >= most || scenario.is_unsafe() || scenario.count(Status::error) > 0) return done;
  if (baseline == nullptr) return design.measures || straddles_threshold(scenario) ? next_look(done, most) : done;

  const Tally before = baseline->tally;
  const Tally now = scenario.tally();
  if (has_fallen(before, now, design) || newly_broken_check(*baseline, scenario)) return done;
  if (!is_cleared(before, now)) return std::min(done + passes_to_clear(before, now), next_look(done, most));
  const bool fails_by_chance = scenario.status() == Status::fail && straddles_threshold(scenario);
  return may_be_fixed(before, now, design) || fails_by_chance ? done + 1 : done;
}

void judge(ScenarioRecord& scenario, const Design& design) {
  if (scenario.skip) return;
  auto [standing, reason] = standing_of(scenario, design);
  scenario.standing = standing;
  scenario.standing_reason = std::move(reason);
}

}  // namespace sandlot
