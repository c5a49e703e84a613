#include <vector>

#include "services/github/core/part.hpp"

namespace sandlot::github {

// Each is defined in its own folder.
Part core_part();
Part code_part();
Part issue_part();
Part pull_part();
Part ci_part();
Part release_part();
Part webhook_part();
Part tool_part();

std::span<const Part> parts() {
  static const std::vector<Part> all{
      core_part(), code_part(), issue_part(), pull_part(), ci_part(), release_part(), webhook_part(), tool_part(),
  };
  return all;
}

}  // namespace sandlot::github
