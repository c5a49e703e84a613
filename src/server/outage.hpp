#pragma once

#include "base/unavailable.hpp"
#include "net/http.hpp"
#include "server/worlds.hpp"
#include "value/document.hpp"

/// What a store's outage means for a world: its agent did not get what the vendor would have given, so no verdict on
/// that world can be believed.
namespace sandlot::server {

/// The world with an entry that says so.
World journal_outage(World world);

/// Throws a Problem if the journal has such an entry, or a call that was lost to a quota, a limit or our own error.
/// Given `allow_unsupported`, even as an empty list or text, also for an unsupported call of the agent's that it omits.
void require_fit_to_judge(const World& world, const Node& allow_unsupported = {});

/// The answer to a request that was meant for a service, MCP or the proxy. If it came from a world's agent, that world
/// will remember it.
net::Response refuse_for_outage(const Site& site, const Worlds& worlds, const net::Request& request,
                                const Unavailable& outage);

}  // namespace sandlot::server
