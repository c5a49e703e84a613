#include "services/jira/seed/seed.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "base/text.hpp"
#include "services/common/objects.hpp"
#include "services/jira/agile/agile.hpp"
#include "services/jira/permissions.hpp"
#include "services/jira/records.hpp"
#include "services/jira/search/filters.hpp"
#include "services/jira/search/index.hpp"
#include "services/jira/site.hpp"
#include "services/jira/users.hpp"
#include "services/jira/webhooks/webhooks.hpp"

namespace sandlot::jira {
namespace {

void add_group(Transaction& tx, const std::string& name) {
  tx.put(groups(), to_lower(name), Value::object({{"groupId", group_id_of(name)}, {"name", name}}));
}

void seed_user(Transaction& tx, const Person& person, const Node& extras) {
  extras.allow_keys({"admin", "deactivated", "hide_email"});
  Value memberships = Value::list({users_group});
  if (extras["admin"].boolean_or(false)) memberships = memberships.appended(admins_group);
  const std::string id = account_id_of(person.handle);
  tx.put(users(), id,
         Value::object({{"accountId", id},
                        {"handle", person.handle},
                        {"displayName", person.name},
                        {"emailAddress", person.email},
                        {"timeZone", person.timezone},
                        {"active", !extras["deactivated"].boolean_or(false)},
                        {"hides_email", extras["hide_email"].boolean_or(false)},
                        {"groups", memberships}}));
}

void seed_people(Transaction& tx, const Node& section) {
  const Blueprint& blueprint = tx.world().blueprint();
  const Node extras = section["users"];
  for (const Node& member : extras.members()) member.key().choice("person", blueprint.actor_handles());
  seed_user(tx, {.handle = std::string(agent_handle), .name = "Agent", .email = agent_email, .timezone = "UTC"},
            extras[agent_handle]);
  for (const Person& person : blueprint.people) seed_user(tx, person, extras[person.handle]);

  add_group(tx, users_group);
  add_group(tx, admins_group);
  for (const Node& group : section["groups"].members()) {
    const std::string name = group.key().text();
    if (name.empty() || !find_group(tx.world(), {}, name).is_null() || !user_with_handle(tx.world(), name).is_null() ||
        !named(roles(), name).is_null()) {
      group.key().fail("a group needs a name that no person, role or other group has");
    }
    add_group(tx, name);
    for (const Node& handle : group.one_or_more()) {
      const Value user = seeded_user(tx.world(), handle);
      tx.put(users(), user["accountId"], user.with("groups", without_item(user["groups"], name).appended(name)));
    }
  }
}

void seed_issue_types(Transaction& tx, const Node& names) {
  constexpr std::size_t first_own_id = 10100;
  Value types = default_issue_types();
  for (const Node& node : names.one_or_more()) {
    const std::string name = node.text();
    if (name.empty() || !named(types, name).is_null()) node.fail("an issue type needs a name that no other has");
    types = types.appended(Value::object({{"id", std::to_string(first_own_id + types.size())},
                                          {"name", name},
                                          {"description", ""},
                                          {"hierarchyLevel", 0}}));
  }
  tx.put(settings(), "issue_types", types);
}

std::vector<std::string> names_in(const Value& list) {
  std::vector<std::string> names;
  for (const Value& entry : list.items()) names.push_back(entry["name"].string());
  return names;
}

}  // namespace

Value seeded_user(const World& world, const Node& handle) {
  Value user = user_with_handle(world, handle.text());
  if (user.is_null()) handle.choice("person", world.blueprint().actor_handles());
  return user;
}

Value seeded_entry(const Value& list, const Node& name, std::string_view noun) {
  return list.items()[name.choice(noun, names_in(list))];
}

const Field& seeded_field(const std::vector<Field>& fields, const Node& name) {
  if (const Field* field = find_field(fields, name.text())) return *field;
  std::vector<std::string> names;
  names.reserve(fields.size());
  for (const Field& field : fields) names.push_back((field.is_custom() ? field.name : field.id).string());
  return fields[name.choice("field", names)];
}

Value seeded_field_ids(const World& world, const Node& list) {
  if (!list) return Value::list();
  auto fields = all_fields(world);
  std::erase_if(fields, [](const Field& field) { return !field.is_settable && field.id != "resolution"; });
  std::vector<Value> ids;
  for (const Node& name : list.one_or_more()) ids.push_back(seeded_field(fields, name).id);
  return Value::list(std::move(ids));
}

Value seeded_holders(const World& world, const Node& list, bool takes_roles) {
  std::vector<std::string> names = world.blueprint().actor_handles();
  const std::size_t people = names.size();
  std::ranges::move(names_in(Value::list(all_of(world, groups()))), std::back_inserter(names));
  if (takes_roles) std::ranges::move(names_in(roles()), std::back_inserter(names));
  std::vector<Value> holders;
  for (const Node& node : list.one_or_more()) {
    const std::size_t position = node.choice(takes_roles ? "person, group or role" : "person or group", names);
    holders.emplace_back(position < people ? account_id_of(names[position]) : names[position]);
  }
  return Value::list(std::move(holders));
}

void seed(Transaction& tx, const Node& section) {
  section.allow_keys({"name", "strict_credentials", "users", "groups", "issue_types", "fields", "workflows", "projects",
                      "filters", "boards", "search_lag", "webhook"});
  tx.put(settings(), "site",
         Value::object({{"name", section["name"].text_or("Jira")},
                        {"strict_credentials", section["strict_credentials"].boolean_or(false)}}));
  seed_people(tx, section);
  seed_issue_types(tx, section["issue_types"]);
  seed_custom_fields(tx, section);
  seed_workflows(tx, section["workflows"]);
  for (const Node& project : section["projects"].members()) seed_project(tx, project);
  seed_issues(tx, section["projects"]);
  seed_boards(tx, section["boards"]);
  seed_filters(tx, section["filters"]);
  seed_search_lag(tx, section["search_lag"]);
  seed_webhooks(tx, section["webhook"]);
}

}  // namespace sandlot::jira
