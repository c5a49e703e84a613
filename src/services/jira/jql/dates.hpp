#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "base/time.hpp"

namespace sandlot::jira::jql {

/// Times as JQL names them, for someone in a time zone.
struct Calendar {
  Time now;
  std::string zone;  ///< An IANA name; UTC if there is no such zone

  /// "2026-01-05", "2026/01/05 14:30", a period from now such as "-4w 2d", or milliseconds since 1970.
  std::optional<Time> read(std::string_view text) const;
  /// The first or last instant of this day, week, month or year (`unit` is 'd', 'w', 'M' or 'y'), moved by a `shift`
  /// such as "-1" or "+3d", which may be empty. Weeks start on Sunday.
  std::optional<Time> boundary(char unit, bool is_end, std::string_view shift) const;
  /// "2026-01-05".
  std::string day_of(Time time) const;
};

}  // namespace sandlot::jira::jql
