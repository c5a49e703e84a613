#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

#include "services/google/calendar/time/zone.hpp"
#include "services/google/core/accounts.hpp"

namespace sandlot::google::calendar {

enum class Role : std::uint8_t { none, free_busy_reader, reader, writer, owner };

/// In the order of `Role`.
inline constexpr std::string_view role_names = "none freeBusyReader reader writer owner";
std::string_view name_of(Role role);
Role role_named(std::string_view name);

/// The highest that the calendar's rules give an address: its own, its domain's or the public's.
Role role_of(const World& world, std::string_view calendar, std::string_view email);

/// A calendar, as the caller has it.
struct Opened {
  Value calendar;
  std::string id;
  Account user;
  Role role = Role::none;

  Zone zone() const { return Zone::named(calendar["timeZone"].text()); }
};

/// Nothing if there is no such calendar, or the caller may not know of it. The id may be "primary".
std::optional<Opened> find_calendar(const Context& context, std::string_view id);
/// The one that an argument names. Refuses with 404 or 403.
Opened open_calendar(const Context& context, Role needed, std::string_view argument = "calendarId");
/// The same for its events, where some scopes reach only some calendars, or only their times.
Opened open_events(const Context& context, Role needed, std::string_view argument = "calendarId");

/// Whether an address is someone's outside the organization, and not a room's or a shared calendar's.
bool is_outsider(const World& world, std::string_view email);

}  // namespace sandlot::google::calendar
