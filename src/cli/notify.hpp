#pragma once

#include "cli/command.hpp"
#include "grade/record.hpp"
#include "process/interrupt.hpp"

namespace sandlot::cli {

Option notify_option();

/// Whatever is due of annotations, the step summary, a suggested fix, the pull request's comment and tickets. Call it
/// once the reports are written. Each failure is a warning.
void announce(const RunRecord& run, const Arguments& arguments, const process::Interrupt& interrupt);

}  // namespace sandlot::cli
