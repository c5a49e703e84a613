#pragma once

#include <cstdint>
#include <memory>
#include <optional>

#include "grade/aliases.hpp"
#include "grade/verdict.hpp"
#include "world/compare.hpp"

namespace sandlot {

/// Grades trials one after another, and keeps from each what the next can use if it starts alike. For one thread.
class Grader {
 public:
  /// Decides one trial. Fills in all of the record but `skipped_turns`, `agent_errors`, the times and a bot's own
  /// `loose_ends`.
  TrialRecord grade(const Criteria& criteria, const Evidence& evidence, const Conduct& conduct, std::int64_t number);

 private:
  void prepare_for(const World& start);

  std::optional<World> start_;
  std::unique_ptr<ScopeShapes> shapes_;
  std::unique_ptr<Aliases> aliases_;
  DigestMemo digests_;
};

}  // namespace sandlot
