#pragma once

#include "grade/record.hpp"
#include "value/document.hpp"

/// The run record as the JSON report spells it, which is also how it is stored.
namespace sandlot {

Value record_value(const RunRecord& run);
Value baseline_value(const Baseline& baseline);
/// `{passes, trials, pass_rate, wilson, pass_k}`, or null without trials.
Value statistics_value(Tally tally);

/// Statuses and statistics are worked out afresh from the trials. Throws InvalidInput.
RunRecord read_record(const Node& report);
Baseline read_baseline(const Node& baseline);

}  // namespace sandlot
