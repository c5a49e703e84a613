#pragma once

#include <string_view>

#include "server/hosted_world.hpp"
#include "server/mcp/menu.hpp"
#include "server/mcp/protocol.hpp"

namespace sandlot::server::mcp {

/// How long a call that meets the fault `timeout` is left unanswered, before the tool gives up on it.
inline constexpr Duration tool_timeout = std::chrono::seconds{30};

struct ToolOutcome {
  ToolResult result;  ///< With placeholders still in its `text` and `remark`, and no `structured`
  Duration delay{};   ///< Real time to hold it back
};

/// Runs a tool as `actor`. Whatever comes of it, the journal has at least one entry with its name. The name and the
/// arguments have been scrubbed.
ToolOutcome call_tool(HostedWorld& world, const Menu& menu, const Actor& actor, std::string_view name,
                      const Value& arguments, const std::optional<Refusal>& over_quota = {});

/// Journals a message that could not be read, and may have been the call of any tool.
void note_unread_message(HostedWorld& world, const Actor& actor, const Refusal& refusal);

}  // namespace sandlot::server::mcp
