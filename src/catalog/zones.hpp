#pragma once

#include <span>
#include <string_view>

#include "catalog/embedded.hpp"

/// The tz database is compiled in, and Abseil reads no other, so one binary gives the same times on every machine.
namespace sandlot {

/// Each zone's rules, in the order of their names.
std::span<const EmbeddedFile> zone_files();

/// Much quicker than loading the zone, which works out 400 years of changes.
bool is_time_zone(std::string_view name);

}  // namespace sandlot
