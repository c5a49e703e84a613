#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <string>
#include <string_view>
#include <vector>

#include "services/google/calendar/store/copies.hpp"

/// The indexes of marks, by which a call finds the events that may concern it without reading a whole calendar. They
/// may give more than was asked for, cancelled and dropped ones too.
namespace sandlot::google::calendar {

std::vector<Index> mark_indexes();
/// What an event's mark needs for them.
Value agenda_fields(const Value& event);
/// The same for a calendar whose copy may not keep the event's times.
Value without_times(const Value& agenda);

/// Times as texts of one length that sort as they do.
inline constexpr std::size_t sortable_length = 12;
std::string sortable(Time time);
Time from_sortable(std::string_view text);

/// 0 for a feed that has never held anything.
std::int64_t newest_revision(const World& world, std::string_view feed);

/// Returns whether to go on.
using Visit = std::function<bool(const Listed& listed)>;

void visit_by_id(const World& world, std::string_view calendar, std::string_view first_id, const Visit& visit);
/// Where an event stands in the order of `updated`.
std::string update_rank(const Value& mark);
void visit_by_update(const World& world, std::string_view calendar, std::string_view first_rank, const Visit& visit);
/// From the last that changed.
void visit_by_change(const World& world, std::string_view calendar, const Visit& visit);
/// Those that may take place in a window. `visit` may bring its end closer meanwhile.
void visit_during(const World& world, std::string_view calendar, const Window& window,
                  const std::function<void(const Listed& listed)>& visit);

std::vector<Listed> events_during(const World& world, std::string_view calendar, const Window& window);
std::vector<Listed> events_with_uid(const World& world, std::string_view calendar, std::string_view uid);
/// Those whose type can decline invitations, and that have not ended.
std::vector<Listed> coming_absences(const World& world, std::string_view calendar);

}  // namespace sandlot::google::calendar
