#pragma once

#include <string>
#include <string_view>

#include "services/google/calendar/store/access.hpp"

/// Who comes to see which text. `author` is the caller's address, to whom nothing is news.
namespace sandlot::google::calendar {

/// Every text that was written into an event, on any calendar.
std::string all_text_of(const Value& event);

/// Discloses each text of an event to those who can read it now and could not before. `before` may be null.
void disclose_event(Transaction& tx, std::string_view author, const Value& before, const Value& after);
/// Discloses a calendar's name, description and location to all who have it.
void disclose_calendar(Transaction& tx, std::string_view author, const Value& calendar);
/// Discloses what a rule shows of its calendar, beyond what it showed with the role `before`.
void disclose_by_rule(Transaction& tx, std::string_view author, const Value& rule, Role before);

}  // namespace sandlot::google::calendar
