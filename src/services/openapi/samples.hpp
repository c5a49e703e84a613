#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "services/openapi/infer/plan.hpp"
#include "services/openapi/model.hpp"

/// Made-up requests for any endpoint. They are proposals: only the service can tell whether it takes them.
namespace sandlot::openapi {

/// What stands in a request for a record's label, for the id of one that exists, and for an id that the client picks.
inline constexpr std::string_view label_blank = "<VALUE>";
inline constexpr std::string_view id_blank = "<ID>";
inline constexpr std::string_view new_id_blank = "<NEW ID>";

/// With its required parts alone.
struct SampleRequest {
  const Endpoint* endpoint = nullptr;
  std::string target;                    ///< The path and the query
  Value headers;                         ///< By name
  Value body;                            ///< Null if it has none
  Value args;                            ///< All of it, as a step gives it
  bool has_numeric_id = false;           ///< Whether `id_blank` stands for a number in the body
  std::optional<schema::Schema> new_id;  ///< What `new_id_blank` must fit, if the body has it
};

/// An endpoint with what it does.
struct Site {
  const Endpoint* endpoint;
  const Role* role;

  /// An empty one if it belongs to no resource.
  const inferred::Plan& plan() const;
  std::span<const inferred::Link> links() const;
};

/// What replies call a field of the request. Empty if they lack it.
std::string shown_name(const schema::Property& property, const Resource& resource);

/// Lower for a name that is likelier to be what people call a record by.
std::ptrdiff_t label_rank(std::string_view name);
bool is_usual_label(std::string_view name);

/// The field of free text by which a task can best name a record, if there is one. Only a label that travels in a
/// request must be writable.
const schema::Property* choose_label(inferred::Properties fields, const Resource& resource,
                                     schema::Direction direction = schema::Direction::request);

/// Different serials give different ones.
Value sample_id(const schema::Schema& schema, std::int64_t serial);
Value sample_field(const schema::Property& property);

/// A value for each of the path's links.
std::vector<Value> sample_scope(const Site& site);

enum class Fullness : bool { required, all };

Value sample_body(const Site& site, Fullness fullness = Fullness::required);
/// The body with a field of the item in it set, inside any envelope.
Value with_field(const Site& site, const Value& body, const std::string& name, const Value& value);

/// `scope` has a value for each of the path's first links, and `key` is the item's id. It and `body` may be null.
SampleRequest sample_request(const Site& site, std::span<const Value> scope, const Value& key, const Value& body);

/// Whether a call may change something, also where Sandlot does not know what.
bool may_write(const Site& site);

}  // namespace sandlot::openapi
