#include "services/github/parts.hpp"

#include <vector>

namespace sandlot::github {

std::span<const Part> parts() {
  static const std::vector<Part> all{
      core_part(), code_part(), issue_part(), pull_part(), ci_part(), release_part(), webhook_part(), tool_part(),
  };
  return all;
}

}  // namespace sandlot::github
