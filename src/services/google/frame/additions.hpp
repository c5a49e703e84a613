#pragma once

#include <string_view>
#include <vector>

/// What the discovery documents in Google's Python client have beyond those behind `vendor.hpp`. With default
/// credentials, that client asks for every scope in its own.
namespace sandlot::google {

/// More scopes that open a method.
std::vector<std::string_view> added_scopes(std::string_view method);
/// More query parameters of a method. Sandlot honours none.
std::vector<std::string_view> added_parameters(std::string_view method);
/// Whether a POST to this path is a further method.
bool is_added_path(std::string_view path);

}  // namespace sandlot::google
