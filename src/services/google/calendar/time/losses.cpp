#include "services/google/calendar/time/losses.hpp"

#include <algorithm>
#include <chrono>
#include <iterator>
#include <utility>

#include "services/google/calendar/time/schedule.hpp"

namespace sandlot::google::calendar {
namespace {

constexpr std::size_t most_compared = 5000;
constexpr std::size_t most_past_horizon = 7;

struct Start {
  std::chrono::local_days day;  ///< In the event's zone
  Time time;
};
using Starts = std::vector<Start>;

Starts starts_of(const Value& event) {
  const Zone zone = span_of(event).is_all_day ? Zone() : Zone::named(event["start"]["timeZone"].text());
  Starts starts;
  for (const Span& span : spans_in(event.without("changed_occurrences"), Zone(), {}, most_compared))
    starts.push_back({std::chrono::floor<std::chrono::days>(zone.local(span.start)), span.start});
  return starts;
}

/// Takes from each list those that pair with one in the other.
template <typename Key>
void pair_off(Starts& left, Starts& right, Key key) {
  const auto difference = [&](const Starts& kept, const Starts& taken) {
    Starts rest;
    std::ranges::set_difference(kept, taken, std::back_inserter(rest), {}, key, key);
    return rest;
  };
  Starts rest = difference(left, right);
  right = difference(right, left);
  left = std::move(rest);
}

}  // namespace

std::vector<Time> lost_starts(const Value& before, const Value& after) {
  Starts lost = starts_of(before);
  Starts gained = starts_of(after);
  // Only the days that both lists reach can be compared.
  auto horizon = std::chrono::local_days::max();
  for (const Starts* starts : {&lost, &gained}) {
    if (starts->size() == most_compared) horizon = std::min(horizon, starts->back().day);
  }
  for (Starts* starts : {&lost, &gained})
    std::erase_if(*starts, [&](const Start& each) { return each.day >= horizon; });
  pair_off(lost, gained, &Start::time);
  pair_off(lost, gained, &Start::day);
  // Where an endless series has moved to other days, the last few may have moved past the horizon.
  const bool has_shifted = horizon != std::chrono::local_days::max() && gained.size() > most_past_horizon;
  if (has_shifted && lost.size() <= gained.size() + most_past_horizon) return {};
  std::vector<Time> starts;
  for (std::size_t at = gained.size(); at < lost.size(); ++at) {
    if (!before["changed_occurrences"].contains(format_time(lost[at].time))) starts.push_back(lost[at].time);
  }
  return starts;
}

}  // namespace sandlot::google::calendar
