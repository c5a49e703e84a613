#pragma once

#include <string_view>

#include "services/google/core/accounts.hpp"

namespace sandlot::google::calendar {

/// Mails a change to the guests whom it concerns, and the author's reply to the organizer. `updates` is a value of
/// `sendUpdates`. Returns `after` with its `notified`.
Value send_notices(Transaction& tx, const Account& author, const Value& before, const Value& after,
                   std::string_view updates);

}  // namespace sandlot::google::calendar
