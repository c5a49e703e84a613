#pragma once

#include "net/form.hpp"
#include "net/http.hpp"

namespace sandlot::server {

/// For a route with an `upload`: the form's field `file`, or else the whole body. Throws a Problem, which has the hint
/// if the form has no such field or several.
net::FormField read_upload(const net::Request& request, std::string hint = {});

}  // namespace sandlot::server
