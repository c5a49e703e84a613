// Custom fields, workflows and projects.

#include <fmt/core.h>

#include <algorithm>

#include "base/text.hpp"
#include "services/common/objects.hpp"
#include "services/jira/issues/workflow.hpp"
#include "services/jira/permissions.hpp"
#include "services/jira/projects/projects.hpp"
#include "services/jira/records.hpp"
#include "services/jira/seed/seed.hpp"
#include "services/jira/site.hpp"
#include "services/jira/users.hpp"

namespace sandlot::jira {
namespace {

constexpr std::size_t first_field_number = 10050;
constexpr std::size_t first_status_id = 10000;

Value text_if_given(const Node& node) { return node ? Value(node.text()) : Value(); }

std::vector<std::string> keys_of(const Value& object) {
  std::vector<std::string> keys;
  for (const Member& member : object.members()) keys.push_back(member.key.string());
  return keys;
}

Value read_options(Transaction& tx, const Node& field, std::string_view type) {
  if (!is_listed(type, "select radiobuttons multiselect multicheckboxes")) {
    if (field["options"]) field["options"].key().fail(fmt::format("a field of the type {} has no options", type));
    return {};
  }
  Value options = Value::list();
  for (const Node& node : field.require("options").items()) {
    if (node.text().empty() || !named(options, node.text()).is_null()) node.fail("an option needs a name of its own");
    options = options.appended(Value::object({{"id", next_id(tx, "jira.options")}, {"name", node.text()}}));
  }
  return options;
}

Value read_custom_field(Transaction& tx, const Node& node, const Node& projects, std::size_t position) {
  node.allow_keys({"type", "options", "id", "projects"});
  const auto types = custom_field_types();
  const std::string& type = types[node.require("type").choice("type of field", types)];
  const std::string name = node.key().text();
  const std::string id =
      fmt::format("customfield_{}", node["id"] ? node["id"].integer(10000, 99999999)
                                               : static_cast<std::int64_t>(first_field_number + position));
  for (const Field& other : all_fields(tx.world())) {
    if (other.id == id) node["id"].fail(fmt::format("{} is already the id of \"{}\"", id, other.name.text()));
    if (name.empty() || equals_ignoring_case(other.name.text(), name) || other.id == name) {
      node.key().fail("a field needs a name that no other has");
    }
  }
  Value only_in;
  for (const Node& key : node["projects"].one_or_more()) {
    key.choice("project", keys_of(projects.value()));
    only_in = only_in.appended(key.text());
  }
  return compact(
      {{"id", id}, {"name", name}, {"type", type}, {"options", read_options(tx, node, type)}, {"projects", only_in}});
}

/// Workflows share their statuses, so a name has one category.
Value read_status(Transaction& tx, const Node& node) {
  static const std::vector<std::string> categories{"new", "indeterminate", "done"};
  const std::string name = node.key().text();
  const std::string& category = categories[node.choice("status category", categories)];
  const Value all = statuses(tx.world());
  Value status = named(all, name);
  if (name.empty()) node.key().fail("a status needs a name");
  if (status.is_null()) {
    status = Value::object({{"id", std::to_string(first_status_id + all.size())},
                            {"name", name},
                            {"description", ""},
                            {"category", category}});
    tx.put(settings(), "statuses", all.appended(status));
  } else if (status["category"] != category) {
    node.fail(fmt::format("the status {} is already in the category {}", name, status["category"].text()));
  }
  return status;
}

Value read_transition(const World& world, const Node& node, const Value& own_statuses, std::size_t position) {
  node.allow_keys({"id", "from", "to", "resolution", "fields", "required", "only"});
  const Value to = seeded_entry(own_statuses, node["to"] ? node["to"] : node.key(), "status");
  Value from;
  for (const Node& status : node["from"].one_or_more()) {
    from = from.appended(seeded_entry(own_statuses, status, "status")["name"]);
  }
  const Value required = seeded_field_ids(world, node["required"]);
  Value fields = seeded_field_ids(world, node["fields"]);
  for (const Value& each : required.items()) fields = without_item(fields, each).appended(each);
  if (to["category"] != "done" && (node["resolution"] || fields.contains("resolution"))) {
    node.fail("only a transition to a status in the category done can set a resolution");
  }
  const std::int64_t id = node["id"] ? node["id"].integer(1, 99999) : static_cast<std::int64_t>(position) * 10 + 11;
  Value transition = compact({{"id", std::to_string(id)},
                              {"name", node.key().text()},
                              {"to", to["name"]},
                              {"from", from},
                              {"fields", fields},
                              {"required", required}});
  if (const Node name = node["resolution"]) {
    transition = transition.with("resolution", seeded_entry(resolutions(), name, "resolution")["name"]);
  }
  return node["only"] ? transition.with("only", seeded_holders(world, node["only"], true)) : transition;
}

Value read_workflow(Transaction& tx, const Node& node) {
  node.allow_keys({"statuses", "transitions"});
  Value own = Value::list();
  for (const Node& status : node.require("statuses").members()) own = own.appended(read_status(tx, status));
  if (own.size() == 0) node["statuses"].fail("a workflow needs a status");
  Value transitions = Value::list();
  for (const Node& each : node.require("transitions").members()) {
    const Value transition = read_transition(tx.world(), each, own, transitions.size());
    if (!entry_with(transitions, "id", transition["id"].text()).is_null()) {
      each["id"].fail(fmt::format("another transition has the id {}", transition["id"].text()));
    }
    transitions = transitions.appended(transition);
  }
  return Value::object({{"statuses", show_all(own.items(), [](const Value& status) { return status["name"]; })},
                        {"transitions", transitions}});
}

/// A project that lists its `members` is closed to everyone else.
Value read_access(const World& world, const Node& node, const Value& project) {
  Value actors = project["roles"];
  Value admins = seeded_holders(world, node["admins"], false);
  if (!admins.contains(project["lead_id"])) admins = admins.appended(project["lead_id"]);
  actors = actors.with("Administrators", admins).with("Viewers", seeded_holders(world, node["viewers"], false));
  if (node["members"]) actors = actors.with("Developers", seeded_holders(world, node["members"], false));

  std::vector<std::string> keys;
  for (const Permission& permission : project_permissions()) keys.emplace_back(permission.key);
  Value grants = Value::object();
  for (const Node& grant : node["permissions"].members()) {
    grants = grants.with(keys[grant.key().choice("permission", keys)], seeded_holders(world, grant, true));
  }
  return Value::object({{"roles", actors}, {"permissions", grants}, {"isPrivate", static_cast<bool>(node["members"])}});
}

Value read_screens(const World& world, const Node& node, const Value& project) {
  const Value all = issue_types(world);
  Value types = node["issue_types"] ? Value::list() : project["issue_types"];
  for (const Node& name : node["issue_types"].one_or_more()) {
    const Value type = seeded_entry(all, name, "issue type")["name"];
    types = without_item(types, type).appended(type);
  }
  Value required = Value::object();
  for (const Node& list : node["required"].members()) {
    required = required.with(seeded_entry(all, list.key(), "issue type")["name"].text(), seeded_field_ids(world, list));
  }
  const Value hidden = seeded_field_ids(world, node["hidden_fields"]);
  for (const char* id : {"summary", "issuetype", "project"}) {
    if (hidden.contains(id)) node["hidden_fields"].fail(fmt::format("{} cannot be hidden", id));
  }
  return Value::object({{"issue_types", types}, {"required_fields", required}, {"hidden_fields", hidden}});
}

void seed_component(Transaction& tx, const Value& project, const Node& node) {
  node.allow_keys({"description", "lead", "assign_to_lead"});
  const Value lead = node["lead"] ? seeded_user(tx.world(), node["lead"]) : Value();
  const Value component =
      compact({{"name", node.key().text()},
               {"description", text_if_given(node["description"])},
               {"lead_id", lead["accountId"]},
               {"assigneeType", only_if(node["assign_to_lead"].boolean_or(false), "COMPONENT_LEAD")}});
  or_fail(node.key(), [&] { return save_component(tx, project, component); });
}

void seed_version(Transaction& tx, const Value& project, const Node& node) {
  node.allow_keys({"description", "released", "archived", "start", "release"});
  const Value version = compact({{"name", node.key().text()},
                                 {"description", text_if_given(node["description"])},
                                 {"released", node["released"].boolean_or(false)},
                                 {"archived", node["archived"].boolean_or(false)},
                                 {"startDate", text_if_given(node["start"])},
                                 {"releaseDate", text_if_given(node["release"])}});
  or_fail(node.key(), [&] { return save_version(tx, project, version); });
}

}  // namespace

void seed_custom_fields(Transaction& tx, const Node& section) {
  Value definitions = Value::list();
  for (const Node& node : section["fields"].members()) {
    definitions = definitions.appended(read_custom_field(tx, node, section["projects"], definitions.size()));
    tx.put(settings(), "custom_fields", definitions);
  }
}

void seed_workflows(Transaction& tx, const Node& workflows) {
  tx.put(settings(), "statuses", default_statuses());
  Value all = Value::object({{default_workflow_name, default_workflow()}});
  for (const Node& node : workflows.members()) all = all.with(node.key().text(), read_workflow(tx, node));
  tx.put(settings(), "workflows", all);
}

void seed_project(Transaction& tx, const Node& node) {
  node.allow_keys({"name", "description", "lead", "assign_to_lead", "admins", "members", "viewers", "permissions",
                   "workflow", "issue_types", "required", "hidden_fields", "components", "versions", "issues"});
  const World& world = tx.world();
  const std::string key = node.key().text();
  if (const auto fault = fault_in_project_key(world, key)) node.key().fail("this cannot be a project's key", *fault);
  const auto& people = world.blueprint().people;
  const Value lead = node["lead"] ? seeded_user(world, node["lead"])
                                  : user_with_handle(world, people.empty() ? agent_handle : people.front().handle);
  Value project =
      new_project(tx, key, node["name"].text_or(key), lead).with("description", node["description"].text_or(""));
  if (node["assign_to_lead"].boolean_or(false)) project = project.with("assigneeType", "PROJECT_LEAD");
  if (const Node workflow = node["workflow"]) {
    workflow.choice("workflow", keys_of(tx.find(settings(), "workflows")));
    project = project.with("workflow", workflow.text());
  }
  project = save_project(tx, project.with(read_access(world, node, project)).with(read_screens(world, node, project)));
  for (const Node& component : node["components"].members()) seed_component(tx, project, component);
  for (const Node& version : node["versions"].members()) seed_version(tx, project, version);
}

}  // namespace sandlot::jira
