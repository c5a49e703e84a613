#include "services/common/text_lists.hpp"

#include <string_view>
#include <unordered_set>
#include <vector>

namespace sandlot {

Value distinct(std::span<const Value> texts) {
  std::unordered_set<std::string_view> seen(texts.size());
  std::vector<Value> kept;
  for (const Value& text : texts) {
    if (text.is_string() && seen.insert(text.text()).second) kept.push_back(text);
  }
  return Value::list(std::move(kept));
}

Value items_not_in(const Value& list, const Value& others) {
  std::unordered_set<std::string_view> known(others.size());
  for (const Value& other : others.items()) known.insert(other.text());
  std::vector<Value> kept;
  for (const Value& item : list.items()) {
    if (!known.contains(item.text())) kept.push_back(item);
  }
  return Value::list(std::move(kept));
}

}  // namespace sandlot
