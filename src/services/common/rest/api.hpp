#pragma once

#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "services/common/rest/input.hpp"
#include "world/service.hpp"
#include "world/toolset.hpp"

/// What the built-in services with a REST API share: routing, and arguments from a path, a query and a JSON body.
///
/// A call's `args` are flat: the path's variables, the query's parameters and the body's members. One that was sent
/// where it does not belong is kept as `query.NAME` or `body.NAME`, so it is journaled and has no effect.
///
/// Its `notes` are there however it arrived: `path` (escaped, and as it was asked for), `query` (a map, as it was
/// sent), `headers` (those of `Api::headers` that came, by lower-case name), `media_type`, and `http` (true, if it did
/// come that way).
namespace sandlot::rest {

struct Endpoint {
  std::string_view name;  ///< The vendor's operationId
  /// "GET /repos/{owner}/{repo}/contents/{+path}". A variable with "+" may span segments.
  std::string_view route;
  std::string_view summary;
  std::vector<Input> query;
  std::vector<Input> body;
  std::vector<std::string> scopes;  ///< Any one will do
  std::string_view tier;
  std::string_view gaps;
  /// The input of `body` that a JSON body stands for if it is a list, a string or a number.
  std::string_view bare_body;
  bool is_public = false;
  bool is_auxiliary = false;  ///< No operation of the vendor's description, such as a download
  bool only_reads = false;    ///< Though it is no GET
  bool destroys = false;      ///< Though it is no DELETE
  /// For a body that is not JSON: adds to the call's `args` or `notes`, or throws a Refusal.
  void (*read_body)(const WireRequest&, Call&) = nullptr;
  Reply (*handle)(Context&) = nullptr;
};

/// The codes of the refusals that are made here, for the service's `spell`. It also gets `unknown_operation`, and
/// `missing_argument` or `invalid_argument` with the name in `detail` and these in `data`: `place` ("path", "query" or
/// "body"), `expected` (a JSON Schema type), `choices` if it is none of those, and `found` if it is in the body.
namespace code {
inline constexpr const char* malformed_body = "malformed_body";          ///< `detail` says how
inline constexpr const char* wrong_media_type = "wrong_media_type";      ///< `detail` is the one that was sent
inline constexpr const char* method_not_allowed = "method_not_allowed";  ///< `data` lists those that are
}  // namespace code

struct Api {
  std::vector<Endpoint> endpoints;
  /// A line "NAME METHOD PATH" for each of the vendor's operations. Those without an endpoint are `unsupported`.
  std::span<const std::string_view> vendor_routes;
  /// The type and kind of a path's variable. They are all strings if this is null.
  Input (*path_input)(std::string_view name) = nullptr;
  /// Turns another spelling of a path into that of the routes, and may add to the notes. May be null.
  void (*rewrite)(std::vector<std::string>& segments, Value& notes) = nullptr;
  /// Runs last on a request that has a route, and may throw a Refusal. May be null.
  void (*inspect)(const WireRequest&, Call&) = nullptr;
  std::vector<std::string_view> headers;  ///< That handlers read, in lower case
  bool needs_json_media_type = false;     ///< Otherwise a body is read as JSON whatever it claims to be
};

/// Gives a service its `operations`, `missing_operations` and `decode`, and the toolset what it needs for them. Call it
/// once the service has its `spell`. Operations that it already has, such as what only scripted people do, stay.
void attach(Service& service, Toolset toolset, Api api);

/// A reply with a status, and one with no body.
Reply reply(int status, Value body);
Reply no_content(int status = 204);

/// The address of a path below a service's root, with the placeholder that the server fills in.
std::string service_url(std::string_view service, std::string_view path);
/// "?a=1&b=2", or nothing. Null members are left out, and a list repeats its name.
std::string query_string(const Value& query);
/// The address that this call asked for, with `changes` made to its query. For links to other pages.
std::string own_url(std::string_view service, const Context& context, const Value& changes);

}  // namespace sandlot::rest
