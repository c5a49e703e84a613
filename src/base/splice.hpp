#pragma once

#include <functional>
#include <string>
#include <string_view>

namespace sandlot {

/// The bytes that wait to be written to either socket of a splice.
struct Backlog {
  std::string for_client;
  std::string for_server;
};

/// Given what one side sent, adds to the backlog. It is given nothing once that side has ended. False ends that side.
using SpliceFilter = std::function<bool(std::string_view bytes, Backlog&)>;

bool pass_to_server(std::string_view bytes, Backlog& backlog);
bool pass_to_client(std::string_view bytes, Backlog& backlog);

struct SpliceTerms {
  SpliceFilter from_client = pass_to_server;
  SpliceFilter from_server = pass_to_client;
  Backlog backlog;             ///< To begin with
  int cancel_descriptor = -1;  ///< It ends at once when this is readable
};

/// Carries bytes both ways between two connected sockets until both have ended, or one has and the other stays silent.
/// What one sent before it vanished still reaches the other. It closes neither.
void splice_sockets(int client, int server, SpliceTerms terms = {});

}  // namespace sandlot
