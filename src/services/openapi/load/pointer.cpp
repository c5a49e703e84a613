#include "services/openapi/load/pointer.hpp"

#include "base/percent.hpp"
#include "base/text.hpp"
#include "value/pointer.hpp"

namespace sandlot::openapi::load {

std::vector<std::string> pointer_keys(std::string_view fragment) {
  std::vector<std::string> keys;
  if (fragment.starts_with('/')) fragment.remove_prefix(1);
  if (fragment.empty()) return keys;
  for (const std::string_view key : split(fragment, '/')) {
    keys.push_back(unescape_pointer_key(percent_decode(key)));
  }
  return keys;
}

std::string pointer_step(std::string_view key) { return "/" + percent_encode(escape_pointer_key(key)); }

const Value* reference_in(const Value& value) {
  const Value* reference = value.find("$ref");
  return reference != nullptr && reference->is_string() ? reference : nullptr;
}

}  // namespace sandlot::openapi::load
