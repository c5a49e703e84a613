#pragma once

#include "services/google/core/part.hpp"

namespace sandlot::google::editors {

Part sheets_part();
Part docs_part();

std::vector<Tool> sheets_tools();
std::vector<Tool> docs_tools();

}  // namespace sandlot::google::editors
