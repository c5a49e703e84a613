#pragma once

#include <string>
#include <vector>

#include "grade/record.hpp"
#include "lifecycle/spec.hpp"

namespace sandlot::lifecycle {

/// Turns the findings of each phase into a trial's checks: one that passes, or one for each cause and path.
class Verdict {
 public:
  Verdict(Location location, std::vector<KnownIssue> known_issues)
      : location_(std::move(location)), known_issues_(std::move(known_issues)) {}

  void judge(Phase phase, const Findings& findings);
  void not_applicable(Phase phase, const std::string& why);
  /// Unless a check has failed, the trial is then an error.
  void not_reached(Phase phase, const std::string& why);
  void give_up(std::string problem) { trial_.problems.push_back(std::move(problem)); }

  TrialRecord finish() &&;

 private:
  CheckRecord check_for(Phase phase, std::string_view subject, Status status) const;

  Location location_;
  std::vector<KnownIssue> known_issues_;
  TrialRecord trial_;
  bool is_cut_short_ = false;
};

}  // namespace sandlot::lifecycle
