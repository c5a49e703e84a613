#pragma once

#include <string>
#include <vector>

#include "grade/record.hpp"

namespace sandlot {

struct NamedReport {
  std::string name;  ///< For messages
  RunRecord run;
};

/// One record of the shards of one run, of which there must be at least one. What is missing, given twice or of another
/// run is told in `gaps`.
RunRecord merge_shards(std::vector<NamedReport> reports);

}  // namespace sandlot
