#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "services/jira/request.hpp"

/// JSON that apps keep on an "issue", a "comment", a "worklog" or a "project".
namespace sandlot::jira {

/// Which of those a collection's records are: its name without the "s".
inline std::string_view entity_of(const Collection& collection) {
  return collection.own_name().substr(0, collection.own_name().size() - 1);
}

/// Records with `key` and `value`, in the order of their keys.
std::vector<Value> properties_of(const World& world, std::string_view entity, const Value& owner);
/// `sent` is a list of `{key, value}`, or null.
void set_properties(Transaction& tx, std::string_view entity, const Value& owner, const Value& sent);
void remove_properties(Transaction& tx, std::string_view entity, const Value& owner);

/// As a list of `{key, value}`.
Value show_properties(const World& world, std::string_view entity, const Value& owner);
/// As an object of those that are asked for: by key, or by "*all" and "-key".
Value select_properties(const World& world, std::string_view entity, const Value& owner,
                        const std::vector<std::string>& wanted);

}  // namespace sandlot::jira
