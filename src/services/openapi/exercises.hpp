#pragma once

#include <optional>
#include <string>
#include <vector>

#include "services/openapi/samples.hpp"

/// Requests by which a resource of any API can be put through its paces. They are proposals: only the service can tell
/// whether it takes them.
namespace sandlot::openapi {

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
  std::string label_map;  ///< The field that holds a map of any texts, if the label is a key of that
  SampleRequest create;
  SampleRequest list;
  std::optional<SampleRequest> remove;
  std::vector<Dependent> dependents;
};

/// Those that allow the most come first, and then in the description's order. They point into both arguments.
/// `references` is that key of the service's section.
std::vector<Exercise> find_exercises(const Description& description, const Model& model, const Value& references);

/// The names of the operations that may change something.
std::vector<std::string> writing_operations(const Description& description, const Model& model);

}  // namespace sandlot::openapi
