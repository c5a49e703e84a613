#pragma once

#include <string_view>

#include "services/jira/fields.hpp"
#include "value/document.hpp"

/// Jira's section of a world's file. All of these throw InvalidInput.
namespace sandlot::jira {

void seed(Transaction& tx, const Node& section);

void seed_custom_fields(Transaction& tx, const Node& section);
void seed_workflows(Transaction& tx, const Node& workflows);
void seed_project(Transaction& tx, const Node& node);
void seed_issues(Transaction& tx, const Node& projects);

/// The user with this handle.
Value seeded_user(const World& world, const Node& handle);
/// The entry of a list that has this name.
Value seeded_entry(const Value& list, const Node& name, std::string_view noun);
/// By id, or by a custom field's name.
const Field& seeded_field(const std::vector<Field>& fields, const Node& name);
/// The ids of those in a list, each of which a screen can have.
Value seeded_field_ids(const World& world, const Node& list);
/// People as account ids, and groups as their names. Roles too, if `takes_roles`.
Value seeded_holders(const World& world, const Node& list, bool takes_roles);

/// Reports a refusal as a fault of the node.
auto or_fail(const Node& node, const auto& action) {
  try {
    return action();
  } catch (const Refusal& refusal) {
    node.fail("Jira would refuse this", refusal.detail);
  }
}

}  // namespace sandlot::jira
