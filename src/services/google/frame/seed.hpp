#pragma once

#include <span>

#include "services/google/core/part.hpp"

namespace sandlot::google {

/// The account's settings, and then each part in turn.
void seed(Transaction& tx, const Node& section, std::span<const Part> parts);

}  // namespace sandlot::google
