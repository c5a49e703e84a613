#pragma once

#include <functional>
#include <map>
#include <string>
#include <string_view>
#include <vector>

#include "catalog/library/library.hpp"

/// What each shelf puts in its scenarios' blanks.
namespace sandlot::library {

/// Each text is one line. One that comes from a user is a checked word, or else `literal`'s.
struct Blanks {
  std::map<std::string, std::string, std::less<>> texts;
  std::map<std::string, std::function<std::string(std::string_view argument)>, std::less<>> functions;
  std::map<std::string, std::string, std::less<>> lacking;  ///< Why a blank cannot be filled
};

/// JSON on one line, which YAML reads as the same value. CEL does too, in a block scalar.
std::string literal(const Value& value);

const std::vector<std::string>& slack_settings();
Blanks slack_blanks(const Value& settings);

const std::vector<std::string>& openapi_settings();
Blanks openapi_blanks(const LibraryOptions& options, Descriptions& descriptions);

}  // namespace sandlot::library
