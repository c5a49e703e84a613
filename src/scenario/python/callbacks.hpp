#pragma once

#include <filesystem>
#include <memory>
#include <vector>

#include "scenario/trial.hpp"

namespace sandlot::python {

class Session;

/// A scenario's functions in one trial. `seed_fn` and `grade` share a process, so that one can leave notes for the
/// other. For a scenario that has none, nothing here does anything.
class Callbacks {
 public:
  Callbacks(const Scenario& scenario, const Venue& venue);
  ~Callbacks();
  Callbacks(const Callbacks&) = delete;
  Callbacks& operator=(const Callbacks&) = delete;

  /// The world after `seed_fn`. If that fails, it is the `refusal`.
  BuiltWorld seed(BuiltWorld built);

  /// Adds what `run_agent` needs to the variables that point an agent at its world. Files go into `folder`.
  void equip_agent(Variables& environment, const std::filesystem::path& folder) const;

  /// What `grade` recorded. Unless it returned a scorecard with a check on it, one of these is no pass.
  std::vector<CheckRecord> score(const Evidence& evidence);

 private:
  Session& session();
  Value order_for(const char* callback) const;

  const Scenario& scenario_;
  const Venue& venue_;
  std::unique_ptr<Session> session_;
};

}  // namespace sandlot::python
