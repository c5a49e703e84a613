#pragma once

#include <string>
#include <vector>

#include "cli/command.hpp"

namespace sandlot::cli {

/// Every command, below the program itself.
Command command_table();

/// Runs the command line, given without the program's name, and returns the exit status.
int main(std::vector<std::string> words);

}  // namespace sandlot::cli
