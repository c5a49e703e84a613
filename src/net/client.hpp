#pragma once

#include <string_view>

#include "base/result.hpp"
#include "base/time.hpp"
#include "net/http.hpp"

namespace sandlot::net {

/// Sends one request on a connection of its own. `base_url` is "http[s]://host[:port][/prefix]"; the request's path
/// follows the prefix. Any status is a success; the error names the server and the cause. https goes as in `send`,
/// as does a request that is to be given up once a descriptor is readable.
Result<Response> fetch(std::string_view base_url, const Request& request, Duration timeout, int cancel_descriptor = -1);

}  // namespace sandlot::net
