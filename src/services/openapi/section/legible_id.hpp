#pragma once

#include "services/openapi/model.hpp"
#include "world/world.hpp"

namespace sandlot::openapi::section {

/// An id that a test's author can foresee, whatever the seed: `cust_0003` for the third of the customers. The prefix is
/// that of the schema's example, or else the resource's first four letters. Null if the schema wants another form.
Value legible_id(const World& world, const Resource& resource);

}  // namespace sandlot::openapi::section
