#pragma once

#include <string>
#include <vector>

#include "value/document.hpp"
#include "world/blueprint.hpp"

namespace sandlot {

/// Where a bot takes one service's events.
struct Listener {
  std::string service;
  std::string path;  ///< On its PORT; empty if it opens a socket
};

/// Checks what can be told of an agent's `events_path` without a world. Throws InvalidInput.
void check_events_path(const Node& events_path);

/// What an `events_path` means in this world; nothing if it is absent or null. Throws InvalidInput.
std::vector<Listener> listeners_of(const Node& events_path, const Blueprint& blueprint);

/// Whether the bot gets a PORT.
bool needs_port(const std::vector<Listener>& listeners);

}  // namespace sandlot
