#pragma once

#include <cstddef>
#include <string>
#include <string_view>
#include <vector>

#include "services/google/core/part.hpp"

/// What the files of this folder give to `part`, and to each other.
namespace sandlot::google::calendar {

Endpoints acl_endpoints();
Endpoints calendar_endpoints();
Endpoints calendar_list_endpoints();
Endpoints event_endpoints();
Endpoints event_search_endpoints();
Endpoints free_busy_endpoints();
Endpoints settings_endpoints();
Operation respond_operation();
std::vector<Tool> tools();
void seed(Transaction& tx, const Node& section);

/// The resource, or 304 if the call already has its `etag`.
Reply unless_unmodified(const Context& context, Value resource);

/// A stored calendar as the API shows it.
Value calendar_resource(const Value& calendar);
/// The id of a secondary calendar or a room, which depends only on `origin`.
std::string secondary_id(std::string_view origin, bool is_room);

inline constexpr std::size_t calendar_color_count = 24;
inline constexpr std::size_t event_color_count = 11;
/// The background of a calendar's color, from 1.
std::string_view calendar_color(std::size_t id);

}  // namespace sandlot::google::calendar
