#pragma once

#include <string_view>

#include "services/google/calendar/store/access.hpp"

/// An event's writable fields, between a call and a record.
namespace sandlot::google::calendar {

/// What a call's body has of them, with its nulls. Attachments and conferences count only if the query says so.
Value sent_fields(const Context& context);

/// All of an event's writable fields as they are stored: refused as Google would, and without what is the default.
/// `seen` is the event that they replace, or null.
Value checked_event(Transaction& tx, const Value& calendar, Value fields, const Value& seen);

/// What `sent` makes of an event, merged into it or in its place.
Value edited_fields(const Context& context, const Opened& opened, const Value& seen, bool merges);

/// The event with all of its writable fields replaced.
Value with_fields(const Value& event, const Value& fields);

/// How a call wants events shown.
class Presenter {
 public:
  Presenter(const Context& context, const Opened& opened);
  /// What the caller may see of a calendar's copy.
  Value show(const Value& copy) const;

 private:
  Value moment(const Value& stored) const;
  Value person(const Value& stored) const;
  Value attendees(const Value& copy) const;

  const Opened* opened_;
  Zone zone_;
  std::size_t most_attendees_;
};

}  // namespace sandlot::google::calendar
