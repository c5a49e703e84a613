#include "scenario/runner.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <chrono>
#include <condition_variable>
#include <exception>
#include <mutex>
#include <thread>
#include <utility>

#include "base/utf8.hpp"
#include "grade/grader.hpp"
#include "process/reuse.hpp"
#include "scenario/fingerprint.hpp"
#include "scenario/network.hpp"
#include "scenario/secrets.hpp"
#include "server/proxy/kit.hpp"

namespace sandlot {
namespace {

ScenarioRecord blank_record(const Scenario& scenario, const Precedent& precedent, const Design& design,
                            const Mask& mask) {
  ScenarioRecord record{.name = scenario.name,
                        .description = mask.text(scenario.description),
                        .file = scenario.source.location().file,
                        .tags = scenario.tags,
                        .skip = scenario.skip ? std::optional(mask.text(*scenario.skip)) : std::nullopt,
                        .min_pass_rate = scenario.min_pass_rate,
                        .path = precedent.path,
                        .spec_ids = spec_ids_of(scenario),
                        .fingerprint = precedent.fingerprint,
                        .baseline = precedent.baseline};
  if (scenario.skip) return record;
  record.planned_trials = design.max_trials ? trials_wanted(record, design) : static_cast<std::size_t>(scenario.trials);
  return record;
}

/// A run holds every trial's record, so all of standard error is for the logs alone.
void keep_end(std::string& errors) {
  constexpr std::size_t reported_bytes = 20'000;
  if (errors.size() <= reported_bytes) return;
  // Assignment would keep the memory.
  utf8::repair("…" + errors.substr(errors.size() - reported_bytes)).swap(errors);
}

/// Hands trials to workers in order, and reports scenarios in order as they complete.
class Runner {
 public:
  Runner(const RunPlan& plan, const process::Interrupt& interrupt, const RunObserver& observer)
      : plan_(plan),
        interrupt_(interrupt),
        observer_(observer),
        secrets_(secrets_of(plan)),
        mask_(secrets_),
        stage_(secrets_, plan.has_proxy
                             ? std::make_shared<const server::ProxyKit>(plan.environment, server::AllowedHosts())
                             : nullptr) {
    for (std::size_t at = 0; at < plan.scenarios.size(); ++at)
      record_.scenarios.push_back(blank_record(plan.scenarios[at], plan.precedents.at(at), plan.design, mask_));
    started_.resize(plan.scenarios.size());
  }

  RunRecord run() && {
    const auto start = std::chrono::steady_clock::now();
    report_completed(false);
    {
      std::vector<std::jthread> workers(plan_.jobs);
      for (auto& worker : workers) worker = std::jthread([this] { work(); });
    }
    if (failure_) std::rethrow_exception(failure_);
    report_completed(true);
    record_.signal = interrupt_.signal();
    record_.elapsed = std::chrono::duration_cast<Duration>(std::chrono::steady_clock::now() - start);
    return std::move(record_);
  }

 private:
  struct Ticket {
    std::size_t scenario = 0;
    std::int64_t number = 0;
    std::int64_t seed = 0;
  };

  void work() {
    try {
      const process::SupervisorReuse reuse;
      Grader grader;
      while (const auto ticket = take_ticket()) {
        auto trial = run_trial(
            plan_.scenarios[ticket->scenario], ticket->number, ticket->seed,
            {stage_, plan_.environment, secrets_, interrupt_, plan_.confinement ? &*plan_.confinement : nullptr},
            grader);
        if (trial) finish(ticket->scenario, *std::move(trial));
      }
    } catch (...) {
      const std::scoped_lock lock(mutex_);
      failure_ = std::current_exception();
    }
    // Others may be waiting for a trial that failed or was interrupted.
    const std::scoped_lock lock(mutex_);
    progress_.notify_all();
  }

  /// Waits while a trial that is running may yet call for more.
  std::optional<Ticket> take_ticket() {
    std::unique_lock lock(mutex_);
    while (!failure_ && interrupt_.signal() == 0) {
      for (std::size_t at = reported_; at < started_.size(); ++at) {
        const ScenarioRecord& scenario = record_.scenarios[at];
        if (std::cmp_equal(started_[at], scenario.planned_trials)) continue;
        const Baseline* baseline = plan_.on_baseline_seeds ? scenario.comparable_baseline() : nullptr;
        const std::int64_t number = ++started_[at];
        observer_.trial_started(at, number);
        return Ticket{at, number, (baseline != nullptr ? baseline->seed : plan_.seed) + number - 1};
      }
      if (!plan_.design.max_trials || reported_ == started_.size()) break;
      progress_.wait(lock);
    }
    return {};
  }

  void finish(std::size_t scenario, FinishedTrial trial) {
    mask_texts(trial.record, mask_);
    const std::scoped_lock lock(mutex_);
    observer_.trial_finished(scenario, trial);
    keep_end(trial.record.agent_errors);
    ScenarioRecord& record = record_.scenarios[scenario];
    auto& trials = record.trials;
    const auto place = std::ranges::upper_bound(trials, trial.record.number, {}, &TrialRecord::number);
    trials.insert(place, std::move(trial.record));
    if (plan_.design.max_trials && record.is_complete()) record.planned_trials = trials_wanted(record, plan_.design);
    report_completed(false);
    progress_.notify_all();
  }

  void report_completed(bool unfinished_too) {
    for (; reported_ < record_.scenarios.size(); ++reported_) {
      ScenarioRecord& scenario = record_.scenarios[reported_];
      if (!scenario.is_complete() && !unfinished_too) break;
      judge(scenario, plan_.design);
      observer_.scenario_finished(scenario);
    }
  }

  const RunPlan& plan_;
  const process::Interrupt& interrupt_;
  const RunObserver& observer_;
  const Variables secrets_;
  const Mask mask_;
  Stage stage_;

  std::mutex mutex_;
  RunRecord record_;
  std::condition_variable progress_;
  std::vector<std::int64_t> started_;  ///< Trials, by scenario
  std::size_t reported_ = 0;
  std::exception_ptr failure_;
};

}  // namespace

std::vector<Diagnostic> check_plan(const RunPlan& plan) {
  std::vector<Diagnostic> diagnostics;
  for (const Scenario& scenario : plan.scenarios) {
    if (scenario.skip) continue;
    if (scenario.agent.argv.empty()) {
      diagnostics.push_back(scenario.source.diagnostic(
          fmt::format("scenario \"{}\" has no agent to run", scenario.name),
          "set `agent` here or in sandlot.yaml, or give the command last: sandlot run PATH -- python3 agent.py"));
    }
    if (!plan.has_proxy && needs_proxy(scenario)) {
      diagnostics.push_back(scenario.source["checks"].key().diagnostic(
          fmt::format("scenario \"{}\" checks which hosts the agent tried, which only the proxy sees", scenario.name),
          "run it with --proxy"));
    }
    try {
      // The command line may have allowed more hosts.
      check_refused_hosts(scenario);
      check_agent_environment(scenario, plan.environment, plan.has_proxy);
    } catch (const InvalidInput& invalid) {
      std::ranges::copy(invalid.diagnostics(), std::back_inserter(diagnostics));
    }
  }
  return diagnostics;
}

RunRecord run_plan(const RunPlan& plan, const process::Interrupt& interrupt, const RunObserver& observer) {
  return Runner(plan, interrupt, observer).run();
}

}  // namespace sandlot
