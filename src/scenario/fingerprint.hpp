#pragma once

#include <map>
#include <string>
#include <vector>

#include "grade/record.hpp"
#include "scenario/scenario.hpp"

namespace sandlot {

/// Takes fingerprints that do not depend on comments, layout, the order of keys or checks, or where files lie. It reads
/// each API description once, so the scenarios must outlive it.
class Fingerprinter {
 public:
  Fingerprint of(const Scenario& scenario);

 private:
  Value world_of(const WorldDefinition& world);

  std::map<const void*, std::string> descriptions_;
};

/// The registered descriptions that its world names.
std::vector<std::string> spec_ids_of(const Scenario& scenario);

}  // namespace sandlot
