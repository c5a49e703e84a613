#include "server/json_trail.hpp"

#include "base/utf8.hpp"

namespace sandlot::server {
namespace {

/// An object or a list that is open, and the member that is being read.
struct Level {
  bool is_object = false;
  std::string_view key;  ///< With its quotes. Empty until it has been read.
  std::size_t index = 0;
};

/// A whole string, or else one character.
std::string_view first_token(std::string_view json) {
  if (json.front() != '"') return json.substr(0, 1);
  std::size_t end = 1;
  while (end < json.size() && json[end] != '"') end += json[end] == '\\' ? 2U : 1U;
  return json.substr(0, end + 1);
}

std::vector<std::string> trail_of(const std::vector<Level>& levels) {
  std::vector<std::string> trail;
  for (const auto& [is_object, key, index] : levels) {
    if (!is_object) trail.push_back(std::to_string(index));
    if (!key.empty()) trail.emplace_back(key.substr(1, key.size() - 2));
  }
  return trail;
}

}  // namespace

std::map<std::size_t, std::vector<std::string>> json_trails(std::string_view json,
                                                            const std::set<std::size_t>& columns) {
  std::map<std::size_t, std::vector<std::string>> trails;
  std::vector<Level> levels;
  std::size_t passed = 0;
  for (auto wanted = columns.begin(); wanted != columns.end() && !json.empty();) {
    const std::string_view token = first_token(json);
    json.remove_prefix(token.size());
    const char first = token.front();
    if (first == '"' && !levels.empty() && levels.back().is_object && levels.back().key.empty())
      levels.back().key = token;
    for (passed += utf8::length(token); wanted != columns.end() && *wanted <= passed; ++wanted)
      trails[*wanted] = trail_of(levels);
    if (first == '{' || first == '[') levels.push_back({.is_object = first == '{'});
    if (levels.empty()) continue;
    if (first == ',') levels.back() = {.is_object = levels.back().is_object, .index = levels.back().index + 1};
    if (first == '}' || first == ']') levels.pop_back();
  }
  return trails;
}

}  // namespace sandlot::server
