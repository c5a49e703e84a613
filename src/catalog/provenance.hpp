#pragma once

#include "catalog/definition.hpp"
#include "world/blueprint.hpp"

/// Lets a world that is under way say what its services were made from.
namespace sandlot {

/// Has each service carry its description and settings for as long as it lives.
void note_provenance(WorldDefinition& definition);

/// A world document that names no file, from which `load_world` makes the same services. It has no built-in service's
/// records.
Value services_document(const Blueprint& blueprint);

}  // namespace sandlot
