#pragma once

#include <functional>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "world/call.hpp"

namespace sandlot {

/// One of the requests in a batch. It also has those headers of the batch that it lacks, but for Content-*.
struct BatchedRequest {
  std::string id;  ///< For the service's `join`
  std::string method;
  std::string path;   ///< Below the service's root, still percent-encoded
  std::string query;  ///< Without the "?"
  Headers headers;
  std::string body;
};

struct BatchedReply {
  std::string id;
  int status = 0;
  Headers headers;
  std::string body;
};

/// How one request carries several. The server answers each as if it had come alone, so each is authorized, meets
/// faults and is journaled by itself. The batch is no call.
struct Batching {
  /// Nothing unless the request is a valid batch; it is then decoded as any other. No inner request may be a batch.
  std::function<std::optional<std::vector<BatchedRequest>>(const WireRequest&)> split;
  /// The reply has `text`.
  std::function<Reply(std::span<const BatchedReply>)> join;
};

}  // namespace sandlot
