#pragma once

#include "services/github/core/part.hpp"

/// Each is defined in its own folder.
namespace sandlot::github {

Part core_part();
Part code_part();
Part issue_part();
Part pull_part();
Part ci_part();
Part release_part();
Part webhook_part();
Part tool_part();

}  // namespace sandlot::github
