#pragma once

#include <cstddef>
#include <optional>
#include <set>
#include <string_view>
#include <vector>

#include "services/google/calendar/time/rule.hpp"
#include "value/value.hpp"

/// When an event takes place. An all-day event has no zone, so its days are counted in UTC until it is `placed`.
namespace sandlot::google::calendar {

inline constexpr Time distant_past = std::chrono::sys_days{std::chrono::year{0} / 1 / 1};
inline constexpr Time distant_future = std::chrono::sys_days{std::chrono::year{10001} / 1 / 1};

struct Span {
  Time start;
  Time end;
  bool is_all_day = false;

  bool operator==(const Span&) const = default;
};

/// Of a stored `start`, `end` or `originalStartTime`.
Time time_of(const Value& moment);
/// Another such, of the same kind and zone.
Value moment_like(const Value& moment, Time time);
/// Of a series, the first occurrence.
Span span_of(const Value& event);
/// As it falls on a calendar in this zone.
Span placed(const Span& span, const Zone& zone);

/// The starts of a recurring event: its own, and those of RRULE and RDATE, less those of EXRULE and EXDATE. Rules end
/// with the world's clock, in 2200.
class Schedule {
 public:
  /// Refuses a broken `recurrence` as Google does.
  explicit Schedule(const Value& event);

  void skip(Time start) { skipped_.insert(start); }
  bool is_endless() const;
  /// The first `limit` in [from, to).
  std::vector<Time> starts(Time from, Time to, std::size_t limit) const;
  bool has(Time start) const { return !starts(start, start + Duration(1), 1).empty(); }

 private:
  void read_line(std::string_view line);
  void read_dates(const std::vector<std::string_view>& parameters, std::string_view text, std::set<Time>& into) const;
  /// The last time on the wall that a rule may yield.
  Local end_of(const Rule& rule) const;

  Span first_;
  Zone zone_;
  Local local_start_;
  std::vector<Rule> rules_;
  std::vector<Rule> exclusions_;
  std::set<Time> dates_;
  std::set<Time> skipped_;
};

struct Window {
  Time from = distant_past;         ///< What ends after this,
  Time to = distant_future;         ///< starts before this,
  Time first_start = distant_past;  ///< and does not start before this
};

/// The first `limit` times that an event takes place in a window, on a calendar in this zone; not yet `placed`. Those
/// of a series that have an exception are left out.
std::vector<Span> spans_in(const Value& event, const Zone& zone, const Window& window, std::size_t limit);

}  // namespace sandlot::google::calendar
