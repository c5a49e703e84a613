#pragma once

#include <chrono>
#include <cstddef>
#include <string>
#include <string_view>

#include "base/result.hpp"

/// Work on data that is not trusted, done by another process of this program, so that a crash or an endless loop costs
/// that process alone.
namespace sandlot::process {

/// Runs this program with one argument, this standard input and none of this process's variables, and gives its
/// standard output if it exits with 0. Safe to call from several threads at once.
Result<std::string> run_errand(const char* argument, std::string_view input);

/// For the process that does it: ends it after that time, bounds its memory, and gives its standard input.
std::string begin_errand(std::chrono::seconds time_limit, std::size_t max_bytes);

}  // namespace sandlot::process
