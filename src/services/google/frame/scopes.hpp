#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "value/value.hpp"

namespace sandlot::google {

/// Those of the five APIs and of signing in, and a few that programs ask for beside them. By short name.
const std::vector<std::string>& known_scopes();
/// All that the five APIs can do.
const Value& full_scopes();

/// "gmail.send" for "https://www.googleapis.com/auth/gmail.send". A short name stays.
std::string short_scope(std::string_view scope);
Value short_scopes(const Value& scopes);
std::string long_scope(std::string_view scope);
/// As OAuth writes a list of them.
std::string scope_text(const Value& scopes);

}  // namespace sandlot::google
