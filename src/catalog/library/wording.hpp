#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <string_view>

#include "services/openapi/samples.hpp"

/// How written scenarios speak of an API.
namespace sandlot::library {

/// Outside text within a task's line.
std::string in_line(std::string_view text);

/// One line with all that an agent needs to make the request: method, path, credential, headers and body.
std::string in_words(const openapi::SampleRequest& request);

/// A path as a scenario in the folder `home` must write it. Without a folder it is absolute.
Value path_from(const std::optional<std::filesystem::path>& home, const Value& path);

}  // namespace sandlot::library
