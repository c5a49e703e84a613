#include "value/pointer.hpp"

#include <utility>

#include "base/text.hpp"

namespace sandlot {

std::string escape_pointer_key(std::string_view key) { return replace_all(replace_all(key, "~", "~0"), "/", "~1"); }

std::string unescape_pointer_key(std::string_view token) {
  if (token.find('~') == std::string_view::npos) return std::string(token);
  return replace_all(replace_all(token, "~1", "/"), "~0", "~");
}

const Value* child_at(const Value& parent, std::string_view key) {
  if (!parent.is_list()) return parent.find(key);
  const auto position = key.starts_with('-') ? std::nullopt : parse_decimal(key);
  if (!position || std::cmp_greater_equal(*position, parent.size())) return nullptr;
  return &parent.items()[static_cast<std::size_t>(*position)];
}

}  // namespace sandlot
