#pragma once

#include <string_view>

#include "services/google/calendar/time/zone.hpp"
#include "value/value.hpp"

namespace sandlot::google::calendar {

/// The `summary`, `start` and `end` in a phrase such as "Lunch with Priya tomorrow 12:30pm for 45 minutes". Refuses as
/// unsupported one that speaks of time in another way.
Value read_phrase(std::string_view phrase, Time now, const Zone& zone);

}  // namespace sandlot::google::calendar
