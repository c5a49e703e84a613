#pragma once

#include "world/transaction.hpp"

namespace sandlot::google::calendar {

/// After an event is saved: rooms accept or decline it, guests who are away decline it, and if it is itself an absence
/// that says so, it declines what it overlaps.
void answer_automatically(Transaction& tx, const Value& before, const Value& after);

}  // namespace sandlot::google::calendar
