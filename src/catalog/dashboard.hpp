#pragma once

#include <optional>
#include <string>
#include <string_view>

namespace sandlot {

/// What to tell whoever asks a binary for a dashboard that it lacks.
inline constexpr std::string_view no_dashboard_reason = "this build of Sandlot has no dashboard";
inline constexpr std::string_view no_dashboard_hint = "install Node 18 or later and npm, and build it afresh";

/// "index.html", "app.js", "app.css" or "icon.svg". Nothing for another name, or if the binary was built without Node.
/// With SANDLOT_DASHBOARD_DIR set they are read from that folder, and one that is missing throws SystemFailure.
std::optional<std::string> dashboard_file(std::string_view name);

/// Whether `dashboard_file` has anything. It reads none of them.
bool has_dashboard();

/// The build defines this. Empty if there is no such file.
std::string_view embedded_dashboard_file(std::string_view name);

}  // namespace sandlot
