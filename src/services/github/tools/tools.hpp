#pragma once

#include <initializer_list>
#include <string>
#include <string_view>
#include <vector>

#include "world/toolset.hpp"

/// The default tools. They and their parameters are named like those of GitHub's own MCP server.
namespace sandlot::github::tools {

std::vector<Tool> issue_tools();
std::vector<Tool> pull_tools();
std::vector<Tool> repository_tools();

ToolParameter text(std::string name, std::string description, std::vector<std::string> choices = {});
ToolParameter integer(std::string name, std::string description);
ToolParameter flag(std::string name, std::string description);
ToolParameter texts(std::string name, std::string description);
ToolParameter objects(std::string name, std::string description);
ToolParameter required(ToolParameter parameter);

/// With `owner` and `repo` in front.
std::vector<ToolParameter> in_repository(std::vector<ToolParameter> parameters);
/// With `page` and `perPage` behind.
std::vector<ToolParameter> paged(std::vector<ToolParameter> parameters);

/// The tool's arguments under the API's names: `pullNumber` becomes `pull_number`. `method` is left out.
Value api_args(const ToolContext& context);
/// `owner` and `repo` of these args, with more.
Value at_repository(const Value& args, std::initializer_list<Member> more = {});

/// A reply for a model: an object without the API's links, and with `has_next_page` where there are pages.
Value digest(const Reply& reply);

/// A tool that only calls its operation, unless it brings a `run` of its own.
Tool complete(Tool tool);

struct Method {
  std::string name;
  std::string operation;
  /// The tool's parameters that would have no effect, with spaces between. Only a blank value passes for one.
  std::string refuses;
};

/// A tool whose `method`, which is added to its parameters, chooses among operations. The first is its own.
Tool by_method(Tool tool, std::string description, const std::vector<Method>& methods);

}  // namespace sandlot::github::tools
