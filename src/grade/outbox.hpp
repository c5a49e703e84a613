#pragma once

#include "grade/scope.hpp"

namespace sandlot {

/// The agent's writes in order, with those that it set a timer to make: each
/// `{seq, op, action, collection, resource, record, before, echoed}`. `record` is the last version of what was deleted.
Value outbox_view(const Evidence& evidence);

}  // namespace sandlot
