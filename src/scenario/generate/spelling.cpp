#include "scenario/generate/spelling.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <vector>

#include "base/text.hpp"
#include "catalog/library/blanks.hpp"

namespace sandlot::generate {
namespace {

using Speller = std::string (*)(const Value&);

constexpr std::string_view reserved_words =
    "true false null in as break const continue else for function if import let loop package namespace return var void "
    "while";

bool is_word(std::string_view text, std::string_view marks) {
  const auto fits = [&](char byte) {
    return is_ascii_letter(byte) || is_ascii_digit(byte) || marks.find(byte) != std::string_view::npos;
  };
  return !text.empty() && is_ascii_letter(text.front()) && text.back() != ' ' && std::ranges::all_of(text, fits) &&
         !is_listed(to_lower(text), reserved_words);
}

std::string nested(const Value& value, Speller spell) {
  std::vector<std::string> parts;
  for (const Value& item : value.items()) parts.push_back(spell(item));
  for (const Member& member : value.members()) parts.push_back(spell(member.key) + ": " + spell(member.value));
  return value.is_list() ? "[" + join(parts, ", ") + "]" : "{" + join(parts, ", ") + "}";
}

}  // namespace

std::string in_yaml(const Value& value) {
  if (value.is_list() || value.is_object()) return nested(value, in_yaml);
  // The last are booleans to readers of YAML 1.1.
  const bool is_plain = is_word(value.text(), " _-./") && !is_listed(to_lower(value.text()), "y n yes no on off");
  return is_plain ? value.string() : library::literal(value);
}

std::string in_python(const Value& value) {
  if (value.is_list() || value.is_object()) return nested(value, in_python);
  if (value.is_null()) return "None";
  if (value.is_bool()) return value.is_true() ? "True" : "False";
  std::string text = library::literal(value);
  const std::string_view raw = value.text();
  if (raw.find('"') == std::string_view::npos || raw.find_first_of("'\\") != std::string_view::npos) return text;
  return "'" + replace_all(text.substr(1, text.size() - 2), "\\\"", "\"") + "'";
}

std::string in_cel(const Value& value) {
  return value.is_list() || value.is_object() ? nested(value, in_cel) : library::literal(value);
}

std::string cel_field(std::string_view subject, std::string_view field) {
  return is_word(field, "_") ? fmt::format("{}.{}", subject, field) : fmt::format("{}[{}]", subject, in_cel(field));
}

}  // namespace sandlot::generate
