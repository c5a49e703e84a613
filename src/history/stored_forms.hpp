#pragma once

#include <functional>
#include <vector>

#include "catalog/definition.hpp"
#include "expr/expression.hpp"
#include "world/archive.hpp"

/// What a recording and a packed trial spell alike.
namespace sandlot {

/// A `services_document` with something else in place of each API description.
Value with_descriptions(const Value& document, const std::function<Value(const Value&)>& change);

/// The definition must outlive it.
ServiceFinder service_finder(const WorldDefinition& definition);

/// A scenario's `let`.
Value definitions_value(const std::vector<expr::Definition>& definitions);
/// Throws InvalidInput.
std::vector<expr::Definition> read_definitions(const Node& stored);

}  // namespace sandlot
