#pragma once

#include <string_view>

#include "world/world.hpp"

namespace sandlot::fuzz {

/// The starter `acme`, and a ledger: every built-in service that runs in process.
const World& company();

struct Played {
  World world;
  Value reply;  ///< Its body; null if that is not JSON
  bool ok = false;
  Value sent;  ///< The payloads that go to the agent's app
};

/// Makes one move, and holds all that it journals to the rules that every call must keep. A move is one of:
///
///     {"call": "slack.chat.postMessage", "args": {…}}                  as a step or an operation's tool would
///     {"tool": "slack.send_message", "args": {…}}                      a service's own MCP tool
///     {"http": "POST /slack/api/…?…", "headers": {…}, "body": …}       a body that is no string is sent as JSON
///     {"advance": "1d"}
///
/// `as` names the actor, who is otherwise the agent, and `"all_scopes": true` gives that actor every scope. Anything
/// else leaves the world as it is.
Played play(const World& world, const Value& move);

/// Empty for a move that names none.
std::string_view service_name_of(const Value& move);

/// The `http` move that makes the same call. A `call` whose operation has no route stays as it is.
Value over_http(const World& world, const Value& move);

}  // namespace sandlot::fuzz
