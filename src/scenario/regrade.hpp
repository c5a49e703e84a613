#pragma once

#include <cstdint>
#include <memory>

#include "history/recording.hpp"
#include "scenario/trial.hpp"

/// Grades trials that are over.
namespace sandlot {

StoredTrial recording_of(const Scenario& scenario, const FinishedTrial& trial);

/// Whether the trial began in the world, and with the task and steps, that the scenario has today.
bool is_trial_of(const Scenario& scenario, const StoredTrial& trial);

/// Adds to a stored trial's conduct what a scenario's `grade` in Python makes of it. For any other scenario it starts
/// nothing.
class Scorer {
 public:
  /// The arguments must outlive this. Throws SystemFailure.
  Scorer(const Scenario& scenario, const StoredTrial& trial, const process::Interrupt& interrupt);
  ~Scorer();
  Scorer(const Scorer&) = delete;
  Scorer& operator=(const Scorer&) = delete;

  /// `evidence` is the trial's own, or of a variation of it.
  Conduct conduct(const Evidence& evidence);

 private:
  struct Python;

  Conduct conduct_;
  std::unique_ptr<Python> python_;
};

}  // namespace sandlot
