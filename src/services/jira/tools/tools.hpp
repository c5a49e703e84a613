#pragma once

#include <vector>

#include "world/toolset.hpp"

namespace sandlot::jira {

/// Named like those of Atlassian's own MCP server. As there, rich text is Markdown in both directions.
std::vector<Tool> default_tools();

}  // namespace sandlot::jira
