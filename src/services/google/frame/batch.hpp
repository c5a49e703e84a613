#pragma once

#include <memory>

#include "world/batching.hpp"

namespace sandlot::google {

/// Whether the path is one to which batches go.
bool is_batch(const WireRequest& request);
/// Why a request to such a path was not split.
Refusal batch_refusal(const WireRequest& request);

std::shared_ptr<const Batching> batching();

}  // namespace sandlot::google
