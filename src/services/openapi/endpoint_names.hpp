#pragma once

#include <cstddef>

#include "services/openapi/description.hpp"

namespace sandlot::openapi {

/// The position of the endpoint that a world file names, by its `operationId` or as "POST /invoices". Throws
/// InvalidInput.
std::size_t find_endpoint(const Node& name, const Description& description);

}  // namespace sandlot::openapi
