#pragma once

#include <string>
#include <vector>

#include "suites.hpp"

namespace bench {

/// The data folder of the commands below.
std::string command_data(const Setup& setup);

/// Its standard output. Throws unless it exits with 0.
std::string run_sandlot(const Setup& setup, std::vector<std::string> words);

struct Timed {
  double seconds = 0;
  sandlot::Value json;  ///< Its output, if that is JSON
};

/// The median of five whole commands, from the start of the process to its end.
Timed time_sandlot(const Setup& setup, const std::vector<std::string>& words);

}  // namespace bench
