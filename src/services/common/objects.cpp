#include "services/common/objects.hpp"

#include <algorithm>

namespace sandlot {

Value compact(std::vector<Member> members) {
  std::erase_if(members, [](const Member& member) { return member.value.is_null(); });
  return Value::object(std::move(members));
}

void copy_members(std::vector<Member>& members, const Value& source, std::initializer_list<std::string_view> keys) {
  for (const Member& member : source.members()) {
    const std::string_view name = member.key.text();
    // Most keys of one length differ in their first letter, which is found without a call.
    const auto is_name = [&](std::string_view key) {
      return key.size() == name.size() && (key.empty() || key.front() == name.front()) && key == name;
    };
    if (std::ranges::any_of(keys, is_name)) members.push_back(member);
  }
}

Value without_item(const Value& list, const Value& item) {
  if (!list.contains(item)) return list;
  std::vector<Value> kept;
  std::ranges::remove_copy(list.items(), std::back_inserter(kept), item);
  return Value::list(std::move(kept));
}

}  // namespace sandlot
