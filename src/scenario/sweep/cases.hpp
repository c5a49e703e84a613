#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "grade/scope.hpp"
#include "scenario/scenario.hpp"
#include "world/fault.hpp"

/// The runs that a sweep is made of.
namespace sandlot::sweep {

/// One fault on one write or event of a trial that passed.
struct Case {
  Failure fail = Failure::lost_reply;
  std::string op;        ///< Or the event's name
  std::int64_t nth = 1;  ///< As the fault counts
  std::int64_t seq = 0;  ///< Of the write, or of the entry that the event tells of

  /// As a scenario's `faults` has it.
  Value fault() const;
};

/// Those that a sweep tries unless it is told otherwise, the most telling first.
const std::vector<Failure>& usual_failures();

/// By failure, and then in the trial's order. A call that the scenario's own faults took has none.
std::vector<Case> cases_of(const Scenario& scenario, const Evidence& passed, const std::vector<Failure>& failures);

Scenario with_fault(Scenario scenario, const Case& sweep_case);

}  // namespace sandlot::sweep
