#include "server/control.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "base/text.hpp"
#include "base/unavailable.hpp"
#include "net/form.hpp"
#include "net/server.hpp"
#include "server/access/identify.hpp"
#include "server/access/quotas.hpp"
#include "server/mirrors.hpp"
#include "server/monitor/notes.hpp"
#include "server/problem.hpp"
#include "server/routes.hpp"
#include "server/wire.hpp"
#include "value/json.hpp"
#include "value/text_file.hpp"

namespace sandlot::server {
namespace {

constexpr std::string_view description_path = "/_sandlot/openapi.json";

using Segments = std::vector<std::string_view>;

net::Response json_response(int status, std::string body) {
  return {status, {{"Content-Type", std::string(json_content_type)}}, std::move(body)};
}

std::string_view method_of(const net::Request& request) {
  return request.method == "HEAD" ? std::string_view("GET") : request.method;
}

[[noreturn]] void refuse_method(const net::Request& request, std::vector<std::string> allowed) {
  if (std::ranges::find(allowed, "GET") != allowed.end()) allowed.emplace_back("HEAD");
  std::ranges::sort(allowed);
  Problem problem(405, fmt::format("this path does not take {}", abbreviate(request.method, 20)),
                  "it takes " + join(allowed, ", "));
  problem.headers.emplace_back("Allow", join(allowed, ", "));
  throw std::move(problem);
}

void require_role(const Caller& caller, const Route& route) {
  if (caller.role >= route.least_role()) return;
  throw Problem(
      403,
      fmt::format("this key's role is {}, and {} {} needs {}", role_name(caller.role), route.method, route.path,
                  role_name(route.least_role())),
      fmt::format("an admin can make one: sandlot keys create NAME --role {}", role_name(route.least_role())));
}

/// The segments of a path below a route's root; none if it lies elsewhere.
Segments below_root(const Route& route, std::string_view path) {
  return path.starts_with(route.root) ? split(path.substr(route.root.size()), '/') : Segments();
}

bool is_control_path(std::string_view path) {
  const auto is_at_root = [&](const Route& route) { return route.root.empty() && route.path == path; };
  return path.starts_with(control_root) || std::ranges::any_of(control_routes(), is_at_root);
}

bool matches(const Route& route, const Segments& path) {
  return std::ranges::equal(split(route.path, '/'), path, [](std::string_view wanted, std::string_view given) {
    return wanted.starts_with('{') ? !given.empty() : wanted == given;
  });
}

const Route& find_route(const net::Request& request) {
  std::vector<std::string> allowed;
  for (const Route& route : control_routes()) {
    if (!matches(route, below_root(route, request.path))) continue;
    if (route.method == method_of(request)) return route;
    allowed.push_back(route.method);
  }
  if (!allowed.empty()) refuse_method(request, std::move(allowed));
  throw Problem(404, fmt::format("the control API has no {}", abbreviate(request.path, 200)),
                fmt::format("it is described at {}", description_path));
}

void read_parameters(const Route& route, ControlRequest& request) {
  const Segments given = below_root(route, request.http.path);
  const Segments pattern = split(route.path, '/');
  for (std::size_t at = 0; at < pattern.size(); ++at) {
    if (!pattern[at].starts_with('{')) continue;
    request.name = net::percent_decode(given[at]);
    request.parameters.emplace(pattern[at].substr(1, pattern[at].size() - 2), request.name);
  }
}

Worlds::Handle find_world(const Estate& estate, std::string_view project, std::string_view id) {
  if (Worlds::Handle world = estate.find(project, id)) return world;
  throw Problem(404, fmt::format("there is no world \"{}\"", abbreviate(id, 80)),
                "a world without a name can end with its server, or after SANDLOT_WORLD_IDLE");
}

/// The body is JSON whatever its Content-Type, and an empty one counts as `{}`.
Node read_body(const net::Request& request, const Route& route) {
  if (request.body_too_large) {
    throw Problem(413, fmt::format("the body is larger than {} MiB", net::max_body_bytes >> 20U));
  }
  if (!route.upload.empty()) return {};
  if (trim(request.body).empty()) return {Value::object(), "body"};
  const auto json = parse_json(without_byte_order_mark(request.body));
  if (!json) {
    throw Problem(400, fmt::format("the body is not JSON: {} (at byte {})", json.error().message, json.error().offset));
  }
  Node body(*json, "body");
  if (!json->is_object()) body.fail(fmt::format("the body must be a map, but this is {}", describe(json->kind())));
  return body;
}

void check_keys(const Node& map, const std::vector<Key>& keys) {
  std::vector<std::string> names;
  std::ranges::transform(keys, std::back_inserter(names), &Key::name);
  map.allow_keys(names);
  for (const Key& key : keys) {
    if (key.required) map.require(key.name);
  }
}

net::Response dispatch(Estate& estate, std::string_view admin_key, const net::Request& request) {
  request_notes().api = "control";
  ControlRequest control{.estate = estate,
                         .http = request,
                         .admin_key = admin_key,
                         .caller = identify(estate, admin_key, request),
                         .authority = estate.site().authority_for(request.headers)};
  const Route& route = find_route(request);
  request_notes().operation = route.name;
  request_notes().project = control.caller.project;
  require_role(control.caller, route);
  if (const auto& quotas = estate.site().quotas) quotas->admit(control.caller, route);
  read_parameters(route, control);
  if (control.parameters.contains("id"))
    control.world = find_world(estate, control.caller.project, control.parameter("id"));
  if (control.world) request_notes().world = control.world->identity().id;
  guard_mirror(route, control);
  control.query = {decode_query(request.query), "query"};
  control.body = read_body(request, route);
  check_keys(control.query, route.query);
  if (route.document.empty()) check_keys(control.body, route.body);

  std::string reply = route.handle(control);
  net::Response response{route.status, std::move(control.reply_headers)};
  if (route.status == 204) return response;
  if (find_header(response.headers, "Content-Type").empty())
    response.headers.emplace_back("Content-Type", json_content_type);
  response.body = std::move(reply);
  return response;
}

std::optional<net::Response> answer(Estate& estate, std::string_view admin_key, const net::Request& request) {
  if (is_control_path(request.path)) return dispatch(estate, admin_key, request);
  if (request.path != description_path) return {};
  if (method_of(request) != "GET") refuse_method(request, {"GET"});
  return json_response(200, to_pretty_json(describe_routes(control_routes())));
}

}  // namespace

std::optional<net::Response> call_control(Estate& estate, std::string_view admin_key, const net::Request& request) {
  try {
    return answer(estate, admin_key, request);
  } catch (const Problem& problem) {
    return to_response(problem);
  } catch (const InvalidInput& invalid) {
    return to_response(Problem(422, invalid.diagnostics().front()));
  } catch (const Unavailable& outage) {
    Problem problem(503, outage.what(), "try again shortly");
    problem.headers.emplace_back("Retry-After", "1");
    return to_response(problem);
  } catch (const std::exception& failure) {
    return to_response(Problem(500, failure.what()));
  }
}

}  // namespace sandlot::server
