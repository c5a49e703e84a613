#include "services/common/objects.hpp"

#include <algorithm>
#include <cstdint>

namespace sandlot {

Value compact(std::vector<Member> members) {
  std::erase_if(members, [](const Member& member) { return member.value.is_null(); });
  return Value::object(std::move(members));
}

void copy_members(std::vector<Member>& members, const Value& source, std::initializer_list<std::string_view> keys) {
  // Most members are ruled out by their length and first letter, with no look at each key.
  const auto bit_of = [](std::string_view name) {
    return std::uint64_t{1} << (((name.size() * 7) + (name.empty() ? 0U : static_cast<unsigned char>(name[0]))) % 64);
  };
  std::uint64_t bits = 0;
  for (const std::string_view key : keys) bits |= bit_of(key);
  for (const Member& member : source.members()) {
    const std::string_view name = member.key.text();
    if ((bits & bit_of(name)) != 0 && std::ranges::find(keys, name) != keys.end()) members.push_back(member);
  }
}

Value without_item(const Value& list, const Value& item) {
  if (!list.contains(item)) return list;
  std::vector<Value> kept;
  std::ranges::remove_copy(list.items(), std::back_inserter(kept), item);
  return Value::list(std::move(kept));
}

}  // namespace sandlot
