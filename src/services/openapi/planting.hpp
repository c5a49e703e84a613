#pragma once

#include "world/service.hpp"

namespace sandlot::openapi {

/// Stores one more record as if the section's `records` had it, with a legible id if it has none, and returns it. Null
/// unless `openapi::service` made this service, or the one that it is a copy of. Throws InvalidInput.
Value plant_record(const Service& described, Transaction& tx, const Collection& collection, const Value& fields);

}  // namespace sandlot::openapi
