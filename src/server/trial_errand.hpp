#pragma once

#include <string>

/// Showing a stored trial runs services' handlers on records that a client uploaded, and handlers trust their records.
/// So the server leaves it to a process of its own.
namespace sandlot::server {

/// That process's one argument.
inline constexpr const char* trial_errand_argument = "--show-stored-trial";

/// Reads `{parts, journal}` from standard input, with one of `report`, `call` and `leaks`. Gives the document of the
/// report's one trial, the reply to that call, or the leaks.
std::string do_trial_errand();

}  // namespace sandlot::server
