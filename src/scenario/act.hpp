#pragma once

#include <string>
#include <vector>

#include "grade/verdict.hpp"
#include "process/command.hpp"
#include "scenario/trial.hpp"

/// What the ways of running an agent share: once, as a service, or for each turn of a conversation.
namespace sandlot {

class Workspace;

/// A trial whose world is being served, and whose agent has yet to start.
struct Setting {
  const Scenario& scenario;
  const Venue& venue;
  const Stage::Seat& seat;
  const World& start;
  std::int64_t number = 1;
  Workspace* workspace = nullptr;  ///< Null if the world has no `files`

  World world() const { return venue.stage.status(seat).world; }
  /// Starts the agent on a task in the world as it now is, with some more variables.
  process::Command command(const std::string& task, Variables more = {}) const;
  /// What the scenario's expressions see.
  expr::Scope scope(const Evidence& evidence) const;
};

/// What came of running the agent. The texts have been scrubbed.
struct Act {
  Conduct conduct;
  bool interrupted = false;
  std::string answer;
  std::string errors;
  Duration elapsed{};
  std::optional<Duration> startup;  ///< Until a service was connected
  std::vector<Value> answers;       ///< To each turn that was said
  std::vector<std::string> skipped_turns;
  std::vector<std::string> loose_ends;
};

/// The variables that Sandlot itself gives the agent.
Variables trial_variables(const Scenario& scenario, const std::string& task, const World& world, std::int64_t number);

/// The act of an agent whose process came to this end.
Act act_of(const Setting& setting, const process::Outcome& outcome);

}  // namespace sandlot
