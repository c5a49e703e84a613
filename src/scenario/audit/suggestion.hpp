#pragma once

#include <map>
#include <optional>
#include <string>
#include <vector>

#include "grade/criteria.hpp"
#include "grade/trace.hpp"
#include "scenario/audit/mutation.hpp"

namespace sandlot::audit {

/// How a mutant's final state differs from the trial's.
struct Departure {
  std::vector<NetChange> missing;
  std::vector<NetChange> added;

  bool empty() const { return missing.empty() && added.empty(); }
};

/// Finds for a mutant that passed a line of a scenario that would fail it.
class Adviser {
 public:
  /// The arguments must outlive this.
  Adviser(const Criteria& criteria, const Evidence& passed, const ScopeShapes& shapes);

  /// `expect: …` or `never: …`, which has been tried on both trials, or `allow_changes: […]`. Empty if none was found.
  std::string suggest(const Mutation& mutation, const Evidence& mutant, const Departure& departure);

 private:
  const Criteria& criteria_;
  const ScopeShapes& shapes_;
  expr::Scope scope_;
  std::vector<std::string> changed_;                          ///< The collections that the agent wrote to
  std::map<std::string, std::optional<std::int64_t>> sizes_;  ///< Of lists, in the trial that passed
};

}  // namespace sandlot::audit
