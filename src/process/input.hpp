#pragma once

#include "process/interrupt.hpp"

namespace sandlot::process {

/// Blocks until standard input has ended or a signal has arrived. What is read is dropped.
void wait_for_end_of_input(const Interrupt& interrupt);

}  // namespace sandlot::process
