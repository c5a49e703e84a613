#pragma once

#include <string_view>
#include <vector>

#include "services/common/rest/api.hpp"

/// An endpoint's inputs: as the pipeline's parameters, as a schema, and as rules for a body.
namespace sandlot::rest {

struct Signature {
  Signature(Endpoint row, const Api& api);

  /// "path", "query" or "body"; empty if there is no such input.
  std::string_view place_of(std::string_view name) const;
  std::vector<Parameter> parameters() const;
  Value input_schema() const;

  /// Refuses what the pipeline lets pass: a body's member of the wrong type, and a word that is no choice.
  void check(const Value& args) const;
  /// Adds what a service needs to spell a missing or invalid argument.
  Refusal explain(Refusal refusal) const;

  Endpoint endpoint;
  std::string_view method;
  std::string_view path;
  std::vector<Input> variables;  ///< Of the path
};

}  // namespace sandlot::rest
