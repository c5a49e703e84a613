#pragma once

#include <filesystem>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "value/document.hpp"

namespace sandlot {

inline constexpr const char* port_variable = "PORT";

/// How to start the agent under test.
struct Agent {
  std::vector<std::string> argv;  ///< Empty if none was declared
  bool through_shell = false;
  std::filesystem::path folder;              ///< Of the file that declares the command
  std::optional<std::filesystem::path> cwd;  ///< If it is not `folder`
  Node workspace_key;                        ///< Present if it starts in the workspace instead, whatever its command
  std::map<std::string, Node> env;           ///< Values that may hold ${NAME}
  Duration timeout = std::chrono::minutes(5);

  bool is_service = false;  ///< It stays up until it is stopped. What follows is for such an agent alone.
  Node events_path;         ///< See `listeners_of`
  Duration connect_timeout = std::chrono::seconds(30);
  Duration settle = std::chrono::milliseconds(250);  ///< Without a call, before each step
  Duration linger = std::chrono::seconds(1);         ///< Without a change, before it is stopped
  Duration patience = std::chrono::minutes(1);       ///< How long signs of work may stand in for a call
  Node service_key;                                  ///< One of those keys, if a file has any
};

/// `inherited` with what a file in `folder` says in its `agent` key laid over it. Throws InvalidInput.
Agent parse_agent(const Node& node, const std::filesystem::path& folder, Agent inherited);

/// The agent with a command from the command line, which runs as given, in the current folder.
Agent with_command(Agent agent, std::vector<std::string> argv);

}  // namespace sandlot
