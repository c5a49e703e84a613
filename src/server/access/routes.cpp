#include "server/routes.hpp"

#include <fmt/core.h>

#include "base/text.hpp"
#include "history/keys.hpp"
#include "server/access/identify.hpp"
#include "server/problem.hpp"
#include "value/json.hpp"

namespace sandlot::server {
namespace {

KeyStore keys(const ControlRequest& request) { return KeyStore(request.estate.database(request.caller.project)); }

std::string create_key(ControlRequest& request) {
  const Node role = request.body["role"];
  const std::string name = parse_key_name(request.body["name"]);
  request.reply_headers.emplace_back("Cache-Control", "no-store");
  return to_json(keys(request).create(name, role ? parse_role(role) : Role::ci, wall_clock()));
}

std::string list_keys(ControlRequest& request) {
  return to_json(Value::object({{"keys", Value::list(keys(request).entries())}}));
}

std::string revoke_key(ControlRequest& request) {
  if (keys(request).revoke(request.parameter("key"), wall_clock())) return {};
  // What was given may be a key itself, so it is not repeated.
  throw Problem(404, fmt::format("the project \"{}\" has no key with that id", request.caller.project),
                "`sandlot keys list` shows the ids");
}

std::string list_projects(ControlRequest& request) {
  const Caller& caller = request.caller;
  const auto names = caller.owns_server ? keys(request).projects() : std::vector{caller.project};
  return to_json(Value::object({{"projects", Value::list_of(names)}}));
}

std::string describe_caller(ControlRequest& request) {
  const Caller& caller = request.caller;
  const Value key = caller.owns_server ? Value() : Value::object({{"id", caller.key_id}, {"name", caller.key_name}});
  request.reply_headers.emplace_back("Cache-Control", "no-store");
  return to_json(Value::object({{"project", caller.project},
                                {"role", role_name(caller.role)},
                                {"key", key},
                                {"owns_server", caller.owns_server}}));
}

std::string sign_in(ControlRequest& request) {
  request.reply_headers.emplace_back("Set-Cookie", open_session(request));
  return describe_caller(request);
}

std::string sign_out(ControlRequest& request) {
  request.reply_headers.emplace_back("Set-Cookie", close_session(request));
  return {};
}

}  // namespace

std::vector<Route> access_routes() {
  const Key project{"project", "string", "The only one that it reaches"};
  const Key role{"role", "string", join(role_names(), ", ")};
  const std::vector<Key> caller{project,
                                role,
                                {"key", "object null", "{id, name}; null for the server's own"},
                                {"owns_server", "boolean", "Whether `Sandlot-Project` may name any project"}};
  return {
      {.method = "POST",
       .path = "/keys",
       .name = "createKey",
       .summary = "Make a key of the project",
       .role = Role::admin,
       .body = {{"name", "string", "Who or what will use it", true},
                {"role", "string", role.description + "; ci by default"}},
       .status = 201,
       .reply = {{"id", "string", "For revokeKey"},
                 project,
                 {"name", "string", "As given"},
                 role,
                 {"created_at", "string", "In RFC 3339"},
                 {"revoked_at", "string null", "Likewise"},
                 {"key", "string", "The key itself, which is never shown again"}},
       .handle = create_key},
      {.method = "GET",
       .path = "/keys",
       .name = "listKeys",
       .summary = "List the project's keys, with those that were revoked",
       .role = Role::admin,
       .reply = {{"keys", "array", "Each is as createKey gives it, without `key`"}},
       .handle = list_keys},
      {.method = "DELETE",
       .path = "/keys/{key}",
       .name = "revokeKey",
       .summary = "Revoke a key by its id, and end its sessions",
       .role = Role::admin,
       .status = 204,
       .handle = revoke_key},
      {.method = "GET",
       .path = "/projects",
       .name = "listProjects",
       .summary = "List the projects in which the caller may act",
       .reply = {{"projects", "array", "Their names"}},
       .handle = list_projects},
      {.method = "POST",
       .path = "/session",
       .name = "signIn",
       .summary = "Exchange the request's key for a browser's cookie",
       .role = Role::read_only,
       .status = 201,
       .reply = caller,
       .handle = sign_in},
      {.method = "GET",
       .path = "/session",
       .name = "getSession",
       .summary = "Tell whom the request's key or cookie stands for",
       .reply = caller,
       .handle = describe_caller},
      {.method = "DELETE",
       .path = "/session",
       .name = "signOut",
       .summary = "End the session of the request's cookie",
       .role = Role::read_only,
       .status = 204,
       .handle = sign_out},
  };
}

}  // namespace sandlot::server
