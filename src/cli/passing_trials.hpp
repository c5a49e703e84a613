#pragma once

#include <cstddef>
#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "cli/command.hpp"
#include "cli/selection.hpp"
#include "history/recording.hpp"
#include "scenario/runner.hpp"

/// What `sweep` and `audit` share: each starts from one trial of each scenario that passed. Everything throws
/// InvalidInput.
namespace sandlot::cli {

/// A command's own options among those that both have.
std::vector<Option> with_trial_options(std::vector<Option> own);

/// The chosen scenarios that are not skipped, with the agent of the command line.
RunPlan plan_of(const Arguments& arguments, LoadedSuite suite);

/// Runs one trial of each of these scenarios, with the plan's seed and settings, and stores none. `finished` gets a
/// position among them, and is never called twice at once.
void run_once_each(const RunPlan& settings, std::vector<Scenario> scenarios, const process::Interrupt& interrupt,
                   const std::function<void(std::size_t, const FinishedTrial&)>& finished);

struct PassingTrial {
  std::optional<StoredTrial> trial;
  std::string source;  ///< Its file; empty if the agent has just run
  std::string lack;    ///< Without a trial: lines that say why
};

/// Where to look for a passing trial without --from.
enum class Source : bool { agent, stored_runs };

/// One for each of the plan's scenarios: from --from, or else from `source`. The agent runs for those that stored runs
/// have none of.
std::vector<PassingTrial> passing_trials(const Arguments& arguments, const RunPlan& plan, Source source,
                                         const process::Interrupt& interrupt);

/// For people, beside a command's result: to standard error under --json.
void tell(const Arguments& arguments, std::string_view text);

/// Of a command that has findings or not, and that got to the end of its work or not.
int exit_status(bool has_findings, bool is_complete, const process::Interrupt& interrupt);

}  // namespace sandlot::cli
