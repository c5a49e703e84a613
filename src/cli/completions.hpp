#pragma once

#include <span>
#include <string>
#include <vector>

#include "cli/command.hpp"

namespace sandlot::cli {

struct Completion {
  std::string word;
  std::string help;
};

/// What the last of `words` may become. They follow the program's name, and the last may be empty. If there is nothing,
/// the shell offers files.
std::vector<Completion> complete(const Command& root, std::span<const std::string> words);

/// `table` gives the commands to complete.
Command completions_command(Command (*table)());

}  // namespace sandlot::cli
