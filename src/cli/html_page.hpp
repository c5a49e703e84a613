#pragma once

#include <string>

#include "value/value.hpp"

namespace sandlot::cli {

/// Throws InvalidInput if this binary was built without the dashboard.
void require_dashboard();

/// The dashboard's script and styles and this data as one page, whose policy allows those two by their hashes and
/// nothing else. Throws as `require_dashboard` does.
std::string html_page(const Value& data);

}  // namespace sandlot::cli
