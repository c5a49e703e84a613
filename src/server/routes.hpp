#pragma once

#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "net/http.hpp"
#include "server/caller.hpp"
#include "server/estate.hpp"

namespace sandlot::server {

inline constexpr std::string_view control_root = "/_sandlot/v1";

/// A request to the control API, once it has been authorized, routed and held against its route's keys.
struct ControlRequest {
  Estate& estate;
  const net::Request& http;
  std::string_view admin_key;
  Caller caller;
  std::string_view authority;
  std::map<std::string, std::string, std::less<>> parameters;  ///< Of the path, decoded
  Worlds::Handle world;                                        ///< The one of the caller's project that `{id}` names
  std::string name;                                            ///< What stands for the path's last parameter
  Node query;
  Node body;                   ///< Absent for an upload
  net::Headers reply_headers;  ///< For the handler to add to. The Content-Type is JSON's unless it is here.

  /// What stands for `{KEY}`, which the route's path must have.
  const std::string& parameter(const std::string& key) const { return parameters.at(key); }
};

/// A member of a body or a reply, or a parameter of a query.
struct Key {
  std::string name;
  std::string type;  ///< JSON Schema's; several have a space between them; empty for any
  std::string description;
  bool required = false;
};

/// A row of the control API, from which both its routing and its description derive.
struct Route {
  std::string method;
  std::string_view root = control_root;
  std::string path;  ///< Below the root
  std::string name;
  std::string summary;
  std::optional<Role> role;  ///< See `least_role`
  std::vector<Key> query;
  std::vector<Key> body;
  /// Set instead of `body` where the body is written as in a world file. The handler then checks its keys.
  std::string document;
  /// Set instead where the body is a file, by itself or as a form's field `file`. The handler then reads it.
  std::string upload;
  int status = 200;
  std::vector<Key> reply;
  /// Returns the reply's JSON. Throws a Problem, or InvalidInput for a 422.
  std::string (*handle)(ControlRequest&) = nullptr;

  /// The lowest that may call it. Unless the row says otherwise, anyone may GET, and the rest takes a CI key.
  Role least_role() const { return role.value_or(method == "GET" ? Role::read_only : Role::ci); }
};

const std::vector<Route>& control_routes();
/// Those of them that are about runs and baselines.
std::vector<Route> run_routes();
std::vector<Route> baseline_routes();
/// Those with which the dashboard follows a world.
std::vector<Route> watch_routes();
/// Keys, projects and signing in.
std::vector<Route> access_routes();

/// The OpenAPI 3.1 description of the routes.
Value describe_routes(const std::vector<Route>& routes);

}  // namespace sandlot::server
