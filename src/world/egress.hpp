#pragma once

#include <cstdint>
#include <string>

#include "expr/expression.hpp"
#include "world/call.hpp"
#include "world/world.hpp"

/// The agent's tries to reach hosts that the proxy refuses.
namespace sandlot {

inline constexpr const char* egress_operation = "sandlot.egress";
inline constexpr const char* egress_variable_name = "egress";
/// Of the `host` that checks see.
inline constexpr const char* refused_host_vocabulary = "refused host";

/// The entry's `args`. Of a request over TLS, only the host and the port are seen.
struct Egress {
  std::string host;
  std::int64_t port = 0;
  std::string method = "CONNECT";
  std::string path;
  std::string text;  ///< All that was sent, decoded: path, query, headers and body
};

/// A call of the agent's that is refused with `host_refused`.
Call egress_call(const Egress& egress);

/// What checks see: those since `start_seq`, each with its `seq` and `at`.
expr::Variable egress_variable(const World& world, std::int64_t start_seq);

}  // namespace sandlot
