#pragma once

#include <string_view>

#include "services/google/calendar/store/access.hpp"

/// What an edit on one calendar does to the event that all of them share.
namespace sandlot::google::calendar {

/// The event after a calendar's copy is given these checked fields. The organizer's changes reach everyone. A guest's
/// stay on their own calendar, but for their reply and what the event allows guests. With `only_reply`, the attendees
/// stand for no more than that reply.
Value edited_on(const Value& event, std::string_view calendar, const Value& fields, bool only_reply);
/// Cancelled by its organizer, or declined and hidden by a guest.
Value removed_from(const Value& event, std::string_view calendar);
/// A null comment keeps the one that is there.
Value with_reply(const Value& event, std::string_view email, std::string_view reply, const Value& comment = {});

/// Saves a change, mails those whom `updates` names ("all", "externalOnly" or "none"), and lets rooms and absences
/// answer. Returns the event as it then is.
Value publish(Transaction& tx, const Account& author, const Value& before, const Value& after,
              std::string_view updates);

}  // namespace sandlot::google::calendar
