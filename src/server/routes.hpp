#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "net/http.hpp"
#include "server/estate.hpp"

namespace sandlot::server {

inline constexpr std::string_view control_root = "/_sandlot/v1";

/// A request to the control API, once it has been authorized, routed and held against its route's keys.
struct ControlRequest {
  Estate& estate;
  const net::Request& http;
  std::string_view authority;
  Worlds::Handle world;  ///< The one that `{id}` names
  std::string name;      ///< What stands for any other parameter of the path
  Node query;
  Node body;  ///< Absent for an upload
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
};

const std::vector<Route>& control_routes();
/// Those of them that are about runs and baselines.
std::vector<Route> run_routes();
std::vector<Route> baseline_routes();

/// The OpenAPI 3.1 description of the routes.
Value describe_routes(const std::vector<Route>& routes);

}  // namespace sandlot::server
