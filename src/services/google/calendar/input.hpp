#pragma once

#include <optional>
#include <string_view>

#include "services/google/calendar/time/schedule.hpp"
#include "services/google/core/errors.hpp"
#include "world/service.hpp"

/// Reading what a call sent.
namespace sandlot::google::calendar {

/// A resource's writable members, as JSON that looks like it. A string stands for any, or holds the choices with spaces
/// between; a list has one item; the key "*" stands for any.
class Outline {
 public:
  explicit Outline(std::string_view json);
  /// The members that it knows, with their nulls. Refuses one of another type.
  Value read(const Value& sent) const;

 private:
  Value outline_;
};

/// Objects merge, null removes, and anything else replaces, lists too.
Value patched(const Value& resource, const Value& changes);

/// 400 required.
Refusal missing(std::string_view what);
Refusal empty_range();

/// Refuses a list of reminders that Google would.
void check_reminders(const Value& reminders);
/// Refuses anything but null and the ids from "1" to `count`.
void check_color(const Value& id, std::size_t count);

/// An argument that must have an offset.
std::optional<Time> time_argument(const Context& context, std::string_view name);
/// From `timeMin` and `timeMax`.
Window window_argument(const Context& context);
/// From `timeZone`.
Zone zone_argument(const Context& context, const Zone& usual);

}  // namespace sandlot::google::calendar
