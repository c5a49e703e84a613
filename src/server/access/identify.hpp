#pragma once

#include "server/routes.hpp"

namespace sandlot::server {

/// Who a request to the control API is from, by its key or else by its cookie. Throws a Problem if that is nobody.
Caller identify(const Estate& estate, std::string_view admin_key, const net::Request& request);

/// Each returns the reply's Set-Cookie.
std::string open_session(const ControlRequest& request);
std::string close_session(const ControlRequest& request);

}  // namespace sandlot::server
