#pragma once

#include <string>

#include "history/role.hpp"

namespace sandlot::server {

/// Who makes a request to the control API.
struct Caller {
  std::string project;  ///< The only one that the request may see
  Role role = Role::read_only;
  std::string key_id;  ///< Empty for the server's own key
  std::string key_name;
  /// The server's own key, which is an admin of whichever project it names.
  bool owns_server = false;
  std::string session;  ///< The secret in the cookie, if it was by one that the caller was known
};

}  // namespace sandlot::server
