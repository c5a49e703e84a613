#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "server/routes.hpp"

/// What the routes below /runs share. Each throws a Problem or InvalidInput.
namespace sandlot::server {

/// Those that show a trial, and take what it needs.
std::vector<Route> trial_routes();

/// The number in the path; 0, which nothing has, if it is none.
std::int64_t path_id(const ControlRequest& request);
/// A string that must spell a JSON object.
std::string object_text(const Node& string);

/// The scenario and the trial's number that the query names.
std::pair<std::string, std::int64_t> trial_asked_for(const ControlRequest& request);
std::string journal_asked_for(const ControlRequest& request);

[[noreturn]] void refuse_id(std::string_view noun, std::string_view id);
[[noreturn]] void refuse_trial(const ControlRequest& request);
/// To a run that is not open.
[[noreturn]] void refuse_write(const ControlRequest& request);

}  // namespace sandlot::server
