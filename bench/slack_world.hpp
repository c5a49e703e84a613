#pragma once

#include <cstddef>
#include <string>
#include <string_view>
#include <vector>

#include "connection.hpp"

namespace bench {

/// The agent's post of the message with that number. `world` is the control API's description of one.
std::string message_request(const sandlot::Value& world, std::string_view channel, std::size_t number);
/// Returns the seconds from first request to last reply.
double send_messages(std::string_view url, const std::vector<std::string>& requests);

/// An acme world, with a connection over which to post into #general as the agent and to use the control API.
class SlackWorld {
 public:
  /// `server` is what the server announced, and `world` the control API's description of the world.
  SlackWorld(sandlot::Value server, sandlot::Value world);

  Connection& connection() { return connection_; }

  /// `path` is below the world's own in the control API.
  std::string control_request(std::string_view path, std::string_view json = "{}") const;
  std::string history_request(std::size_t limit, std::string_view cursor = {}) const;

  /// Posts the messages numbered from 0 to `count` - 1, and returns the seconds from first request to last reply.
  double post(std::size_t count) const;

  /// Throws unless the channel's history holds each of those messages exactly once.
  void verify(std::size_t count);

 private:
  std::string slack_request(std::string_view method, std::string_view form) const;

  sandlot::Value server_;
  sandlot::Value world_;
  Connection connection_;
  std::string channel_;
};

}  // namespace bench
