#pragma once

#include <string>

#include "base/style.hpp"
#include "grade/record.hpp"

/// Reports as lines of text. Whatever a scenario or an agent wrote is made printable.
namespace sandlot::report {

/// The scenario's verdict, and why if it is not a plain pass.
std::string scenario_text(const ScenarioRecord& scenario, Style style);

/// The part of that below the verdict: each different way in which its trials went wrong.
std::string findings_text(const ScenarioRecord& scenario, Style style);

/// What must be read before any verdict: missing shards, a missing baseline, and tests that differ from the baseline's.
std::string heading_text(const RunRecord& run, Style style);

/// "pass rate 90% (95% interval 77–96%), pass^5 0.57". Empty for fewer than two trials.
std::string statistics_text(Tally tally);

/// All of the above for a run that has ended.
std::string terminal(const RunRecord& run, Style style);

/// The run's verdict. It repeats in brief what the heading said, which may have scrolled away.
std::string summary_text(const RunRecord& run, Style style);

}  // namespace sandlot::report
