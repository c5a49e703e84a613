#pragma once

#include <cstdint>
#include <vector>

#include "server/routes.hpp"

namespace sandlot::server {

/// The routes that sum up what is stored: many runs, or what a description makes.
std::vector<Route> overview_routes();

/// A query's whole number from 1 to `max`, or `fallback` if it is not given.
std::int64_t query_number(const Node& parameter, std::int64_t fallback, std::int64_t max);

}  // namespace sandlot::server
