#pragma once

#include <functional>
#include <optional>
#include <string_view>

#include "net/http.hpp"
#include "world/service.hpp"

namespace sandlot::server {

/// Has `answer` take each request of a batch in turn. Nothing if `wire` is no batch. `root` is the part of the
/// request's path that leads to the service. A fault that closes or hangs one request does so to the whole batch.
std::optional<net::Response> answer_batch(const Service& service, const net::Request& request, const WireRequest& wire,
                                          std::string_view root,
                                          const std::function<net::Response(const net::Request&)>& answer);

}  // namespace sandlot::server
