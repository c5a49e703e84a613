#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "grade/record.hpp"
#include "history/gate.hpp"
#include "scenario/confinement.hpp"
#include "scenario/trial.hpp"

namespace sandlot {

/// What the gate knows of a scenario before it runs.
struct Precedent {
  std::string path;  ///< Of its file, from the repository's root
  Fingerprint fingerprint;
  std::optional<Baseline> baseline;
};

struct RunPlan {
  std::vector<Scenario> scenarios;
  std::int64_t seed = 1;  ///< Of each scenario's first trial. The others count up from it.
  std::size_t jobs = 1;
  Variables environment;              ///< The caller's
  std::vector<Precedent> precedents;  ///< One for each scenario
  Design design;
  bool on_baseline_seeds = false;  ///< A scenario that has a baseline starts from its seed instead
  bool has_proxy = false;
  std::optional<Confinement> confinement;  ///< Set if agents are to be isolated
};

/// Hears of a run's progress, from any thread but never from two at once.
struct RunObserver {
  std::function<void(std::size_t scenario, std::int64_t trial)> trial_started;
  std::function<void(std::size_t scenario, const FinishedTrial&)> trial_finished;
  /// In the plan's order, whatever order the trials end in.
  std::function<void(const ScenarioRecord&)> scenario_finished;
};

/// What keeps these scenarios from running in this environment: a missing agent, variable or proxy.
std::vector<Diagnostic> check_plan(const RunPlan& plan);

/// Runs every trial, or stops at an interrupt with what has finished. Throws SystemFailure.
RunRecord run_plan(const RunPlan& plan, const process::Interrupt& interrupt, const RunObserver& observer);

}  // namespace sandlot
