#include "scenario/agent.hpp"

#include <fmt/core.h>

#include "base/text.hpp"
#include "scenario/listeners.hpp"

namespace sandlot {
namespace {

void set_command(Agent& agent, const Node& command, const std::filesystem::path& folder) {
  agent.through_shell = !command.value().is_list();
  agent.argv.clear();
  if (agent.through_shell) agent.argv = {"sh", "-c"};
  for (const Node& word : command.value().is_list() ? command.items() : std::vector{command})
    agent.argv.push_back(word.text());
  if (agent.argv.empty() || (agent.through_shell && trim(agent.argv.back()).empty()))
    command.fail("the agent's command is empty");
  agent.folder = folder;
  agent.cwd.reset();
}

Duration parse_limit(const Node& node) {
  if (node.duration() == Duration::zero()) node.fail(fmt::format("`{}` must be more than zero", node.key().text()));
  return node.duration();
}

void set_mode(Agent& agent, const Node& node) {
  if (const Node mode = node["mode"]) {
    static const std::vector<std::string> modes{"task", "service"};
    agent.is_service = mode.choice("mode", modes) == 1;
    agent.service_key = {};
  }
  for (const char* key : {"events_path", "connect_timeout", "settle", "linger", "patience"}) {
    if (node[key]) agent.service_key = node[key].key();
  }
  if (const Node path = node["events_path"]) {
    check_events_path(path);
    agent.events_path = path;
  }
  if (const Node limit = node["connect_timeout"]) agent.connect_timeout = parse_limit(limit);
  if (const Node settle = node["settle"]) agent.settle = parse_limit(settle);
  if (const Node linger = node["linger"]) agent.linger = linger.duration();
  if (const Node patience = node["patience"]) agent.patience = patience.duration();
}

}  // namespace

Agent parse_agent(const Node& node, const std::filesystem::path& folder, Agent inherited) {
  Agent agent = std::move(inherited);
  if (!node) return agent;
  if (!node.value().is_object()) {
    set_command(agent, node, folder);
    return agent;
  }
  node.allow_keys(
      {"command", "env", "cwd", "timeout", "mode", "events_path", "connect_timeout", "settle", "linger", "patience"});
  set_mode(agent, node);
  if (const Node command = node["command"]) set_command(agent, command, folder);
  if (const Node cwd = node["cwd"]) {
    agent.workspace_key = cwd.text() == "workspace" ? cwd : Node();
    agent.cwd = agent.workspace_key ? std::nullopt : std::optional(folder / cwd.text());
  }
  if (const Node timeout = node["timeout"]) agent.timeout = parse_limit(timeout);
  for (const Node& variable : node["env"].members()) {
    const std::string name = variable.key().text();
    if (name.empty() || name.find('=') != std::string::npos) {
      variable.key().fail(fmt::format("\"{}\" cannot be the name of a variable", name));
    }
    variable.text();
    agent.env[name] = variable;
  }
  return agent;
}

Agent with_command(Agent agent, std::vector<std::string> argv) {
  agent.argv = std::move(argv);
  agent.through_shell = false;
  agent.folder.clear();
  agent.cwd.reset();
  return agent;
}

}  // namespace sandlot
