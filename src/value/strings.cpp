#include "value/strings.hpp"

namespace sandlot {
namespace {

void append_strings(std::string& text, const Value& value) {
  if (!value.text().empty()) text.append(text.empty() ? "" : "\n").append(value.text());
  if (value.is_number()) append_strings(text, value.number_text());
  for (const Value& item : value.items()) append_strings(text, item);
  for (const auto& [key, member] : value.members()) {
    append_strings(text, key);
    append_strings(text, member);
  }
}

}  // namespace

std::string strings_in(const Value& value) {
  std::string text;
  append_strings(text, value);
  return text;
}

}  // namespace sandlot
