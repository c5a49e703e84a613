#include "cli/invocation.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <vector>

#include "base/text.hpp"
#include "cli/world_text.hpp"
#include "process/lineage.hpp"
#include "process/scratch.hpp"
#include "scenario/mcp_config.hpp"

namespace sandlot::cli {
namespace {

bool needs_no_quotes(char byte) {
  return is_ascii_letter(byte) || is_ascii_digit(byte) || std::string_view("-_./=:,@+").find(byte) != std::string::npos;
}

std::string command_line(std::vector<std::string> words) {
  for (std::string& word : words) {
    if (word.empty() || !std::ranges::all_of(word, needs_no_quotes)) word = shell_quote(word);
  }
  return join(words, " ");
}

}  // namespace

Invocation describe_invocation(const Arguments& arguments, const Mask& mask) {
  std::vector<std::string> words = arguments.words;
  for (std::string& word : words) word = mask.text(word);
  Invocation invocation{SANDLOT_VERSION, process::system_name(), command_line(std::move(words))};
  const process::Leftovers left = process::find_leftovers(process::Owner::this_process, mcp_config_variable);
  for (const auto& [id, name] : left.processes)
    invocation.left_behind.push_back(fmt::format("process {} ({})", id, name));
  for (const auto& folder : left.folders) invocation.left_behind.push_back("temporary folder " + folder.string());
  return invocation;
}

std::string command_of(const Agent& agent) {
  return agent.through_shell ? agent.argv.back() : command_line(agent.argv);
}

}  // namespace sandlot::cli
