#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "grade/criteria.hpp"
#include "grade/record.hpp"
#include "grade/scope.hpp"

namespace sandlot {

/// What the runner saw that the journal does not show. The strings are sentences, or empty.
struct Conduct {
  std::string obstacle;                   ///< Keeps the trial from being a fair test
  std::string failure;                    ///< The agent's own: it exited non-zero or timed out
  std::string doubt;                      ///< Why checks that passed cannot be trusted
  bool ran = true;                        ///< If it did not, there is an obstacle and the checks are skipped
  std::optional<CheckRecord> unmet_wait;  ///< The `wait_for` at which the steps ended
  std::int64_t ready_seq = 0;       ///< The last entry of a bot's start-up, whose reads do not keep it from being idle
  std::vector<CheckRecord> scored;  ///< By a scenario's `grade` in Python
  /// Runs the command of a `run` check. The reason is lines on how it ended. Without it, such checks are skipped.
  std::function<Result<Ruling>(const Check&)> run_command;
};

/// Evaluates an `expect` or a `never`, and explains anything but a pass.
CheckRecord judge_check(const Check& check, const Criteria& criteria, const expr::Scope& scope,
                        const Evidence& evidence);

/// The statuses and problems that a Grader gives, without its explanations, digest and trace. Many times quicker.
TrialRecord decide(const Criteria& criteria, const Evidence& evidence, const Conduct& conduct,
                   const ScopeShapes& shapes);

}  // namespace sandlot
