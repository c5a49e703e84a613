#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "services/openapi/model.hpp"

/// Requests by which a resource of any API can be put through its paces. They are proposals: only the service can tell
/// whether it takes them.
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

/// A resource whose records each belong to a record of another.
struct Dependent {
  const Resource* resource = nullptr;
  std::string field;  ///< That has the other's id
  SampleRequest create;
};

/// A collection that can be listed and added to, with a field of free text by which a task can name its records.
struct Exercise {
  const Resource* resource = nullptr;
  std::string label;
  SampleRequest create;
  SampleRequest list;
  std::optional<SampleRequest> remove;
  std::vector<Dependent> dependents;
};

/// Those that allow the most come first, and then in the description's order. They point into both arguments.
/// `references` is that key of the service's section.
std::vector<Exercise> find_exercises(const Description& description, const Model& model, const Value& references);

/// A value for `new_id_blank`. Different serials give different ones.
Value sample_id(const schema::Schema& schema, std::int64_t serial);

/// The names of the operations that may change something.
std::vector<std::string> writing_operations(const Description& description, const Model& model);

}  // namespace sandlot::openapi
