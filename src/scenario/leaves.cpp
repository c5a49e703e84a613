#include "scenario/leaves.hpp"

namespace sandlot {
namespace {

using Visit = std::function<Value(std::string_view, const Value&)>;

Value walk(std::string_view name, const Value& value, const Visit& visit) {
  if (value.is_list()) {
    std::vector<Value> items;
    for (const Value& item : value.items()) items.push_back(walk(name, item, visit));
    return Value::list(std::move(items));
  }
  if (!value.is_object()) return visit(name, value);
  std::vector<Member> members;
  for (const auto& [key, member] : value.members()) members.push_back({key, walk(key.text(), member, visit)});
  return Value::object(std::move(members));
}

}  // namespace

std::vector<Member> leaves_of(const Value& value) {
  std::vector<Member> leaves;
  walk({}, value,
       [&](std::string_view name, const Value& leaf) { return leaves.emplace_back(Member{name, leaf}).value; });
  return leaves;
}

Value with_leaves(const Value& value, const Visit& change) { return walk({}, value, change); }

}  // namespace sandlot
