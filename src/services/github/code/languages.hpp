#pragma once

#include <algorithm>
#include <array>
#include <string_view>

#include "base/text.hpp"

/// The commonest languages, which are known by the endings of their files.
namespace sandlot::github {

struct Language {
  std::string_view name;
  std::string_view endings;
  bool is_counted = true;  ///< Data and prose are not among a repository's languages
};

inline constexpr auto languages = std::to_array<Language>({
    {"C", "c h"},
    {"C#", "cs"},
    {"C++", "cc cpp cxx hpp"},
    {"CSS", "css"},
    {"Go", "go"},
    {"HCL", "tf hcl"},
    {"HTML", "html htm"},
    {"Java", "java"},
    {"JavaScript", "js jsx mjs cjs"},
    {"JSON", "json", false},
    {"Kotlin", "kt"},
    {"Markdown", "md", false},
    {"PHP", "php"},
    {"Python", "py pyi"},
    {"Ruby", "rb"},
    {"Rust", "rs"},
    {"Shell", "sh bash"},
    {"SQL", "sql", false},
    {"Swift", "swift"},
    {"TOML", "toml", false},
    {"TypeScript", "ts tsx"},
    {"YAML", "yml yaml", false},
});

/// Null if it is none of those.
inline const Language* language_of(std::string_view path) {
  const std::size_t dot = path.rfind('.');
  if (dot == std::string_view::npos) return nullptr;
  const std::string ending = to_lower(path.substr(dot + 1));
  const auto* found =
      std::ranges::find_if(languages, [&](const Language& each) { return is_listed(ending, each.endings); });
  return found != languages.end() ? found : nullptr;
}

}  // namespace sandlot::github
