#include <vector>

#include "services/github/core/part.hpp"

namespace sandlot::github {

// Each is defined in its own folder.
Part core_part();

std::span<const Part> parts() {
  static const std::vector<Part> all{
      core_part(),
  };
  return all;
}

}  // namespace sandlot::github
