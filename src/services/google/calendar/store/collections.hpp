#pragma once

#include <cstdint>
#include <string>
#include <string_view>

#include "world/transaction.hpp"

namespace sandlot::google::calendar {

const Collection& calendars();         ///< By id
const Collection& rules();             ///< By `key_in(calendar, rule)`
const Collection& list_entries();      ///< By `key_in(address, calendar)`
const Collection& events();            ///< By `key`. One record serves the organizer and all guests.
const Collection& cancelled_events();  ///< Likewise
const Collection& marks();             ///< By `key_in(feed, id)`

/// A feed is what can be listed and synchronized. It has a mark, `{id, revision}`, for all that it has ever held.
std::string events_feed(std::string_view calendar);
std::string rules_feed(std::string_view calendar);
std::string list_feed(std::string_view email);
/// Notes that an item has changed. `more` goes into its mark.
void touch(Transaction& tx, std::string_view feed, std::string_view id, const Value& more = {});

/// The object with a member set, or without it for null.
Value assign(const Value& object, std::string_view key, const Value& value);
/// Those members that the object has. The names have spaces between them.
Value pick(const Value& object, std::string_view names);
/// The object with those members as `source` has them, or lacks them.
Value assign_all(const Value& object, std::string_view names, const Value& source);

}  // namespace sandlot::google::calendar
