#pragma once

#include <string_view>

#include "net/http.hpp"
#include "server/caller.hpp"

namespace sandlot::server {

/// Who a request to the control API is from. Throws a Problem if that is nobody.
Caller identify(std::string_view admin_key, const net::Request& request);

}  // namespace sandlot::server
