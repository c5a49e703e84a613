#pragma once

#include <string>
#include <vector>

#include "value/value.hpp"

namespace sandlot::openapi::wire {

struct Server {
  std::string host;       ///< As `Service::hosts` has them
  std::string base_path;  ///< Without a final slash. A "*" stands for any text within a segment

  bool operator==(const Server&) const = default;
};

/// Every server that a description names. This machine's own are left out.
std::vector<Server> servers_of(const Value& description);

}  // namespace sandlot::openapi::wire
