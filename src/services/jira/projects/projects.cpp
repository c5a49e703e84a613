#include "services/jira/projects/projects.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "base/text.hpp"
#include "base/utf8.hpp"
#include "services/common/objects.hpp"
#include "services/jira/issues/workflow.hpp"
#include "services/jira/permissions.hpp"
#include "services/jira/records.hpp"
#include "services/jira/site.hpp"
#include "services/jira/users.hpp"
#include "value/strings.hpp"

namespace sandlot::jira {
namespace {

constexpr std::size_t max_key_length = 10;
constexpr std::size_t max_name_length = 255;

std::string prose_of(const Value& record) {
  return strings_in(Value::list({record["name"], record["description"], record["url"]}));
}

/// Of a component or a version.
Value save_listed(Transaction& tx, const Collection& collection, const Value& project, const Value& record,
                  std::string_view noun) {
  const std::string name(trim(record["name"].text()));
  if (name.empty()) throw field_problem("name", fmt::format("You must specify a valid {} name", noun));
  if (utf8::length(name) > max_name_length) throw field_problem("name", "The name must not exceed 255 characters.");
  const Value namesake = named(listed_in(tx.world(), collection, project), name);
  if (!namesake.is_null() && namesake["id"] != record["id"]) {
    throw field_problem("name", fmt::format("A {} with the name {} already exists in this project.", noun, name));
  }
  const Value id = record["id"].is_null() ? next_id(tx, collection.name) : record["id"];
  const Value own = Value::object({{"id", id},
                                   {"name", name},
                                   {"project_id", project["id"]},
                                   {"project", project["key"]},
                                   {"all_text", prose_of(record)}});
  return put_record(tx, collection, own.with(record).with(own));
}

}  // namespace

Value find_project(const World& world, const Value& id_or_key) {
  return id_key(id_or_key).empty() ? find_in_any_case(world, projects(), "key", id_or_key.text())
                                   : find_by_id(world, projects(), id_or_key);
}

Value visible_project(const Viewer& viewer, const Value& id_or_key) {
  Value project = find_project(viewer.world, id_or_key);
  if (can_browse(viewer.user, project)) return project;
  throw problem(404, fmt::format("No project could be found with {} '{}'.", id_key(id_or_key).empty() ? "key" : "id",
                                 text_of(id_or_key)));
}

std::vector<Value> visible_projects(const Viewer& viewer) {
  std::vector<Value> found;
  viewer.world.index(projects(), "key").for_each([&](const Value&, const Value& project) {
    if (can_browse(viewer.user, project)) found.push_back(project);
  });
  return found;
}

Value project_of(const World& world, const Value& record) {
  return find_by_id(world, projects(), record["project_id"]);
}

void require_project_admin(const Viewer& viewer, const Value& project) {
  if (!may_administer(viewer.user, project)) throw problem(403, "You cannot edit the configuration of this project.");
}

std::optional<std::string> fault_in_project_key(const World& world, std::string_view key) {
  const auto is_allowed = [](char c) { return is_ascii_upper(c) || is_ascii_digit(c); };
  if (key.size() < 2 || !is_ascii_upper(key.front()) || !std::ranges::all_of(key, is_allowed)) {
    return "Project keys must start with an uppercase letter, followed by one or more uppercase alphanumeric "
           "characters.";
  }
  if (key.size() > max_key_length) return "The project key must not exceed 10 characters in length.";
  const Value holder = find_project(world, key);
  if (!holder.is_null()) return fmt::format("Project '{}' uses this project key.", holder["name"].text());
  return {};
}

Value new_project(Transaction& tx, std::string_view key, std::string_view name, const Value& lead) {
  const Value roles = Value::object({{"Administrators", Value::list({lead["accountId"]})},
                                     {"Developers", Value::list({users_group})},
                                     {"Viewers", Value::list()}});
  const Value types = show_all(issue_types(tx.world()).items(), [](const Value& type) { return type["name"]; });
  return Value::object({{"id", next_id(tx, projects().name)},
                        {"key", key},
                        {"name", name},
                        {"description", ""},
                        {"lead_id", lead["accountId"]},
                        {"projectTypeKey", "software"},
                        {"assigneeType", "UNASSIGNED"},
                        {"isPrivate", false},
                        {"workflow", default_workflow_name},
                        {"issue_types", types},
                        {"roles", roles},
                        {"permissions", Value::object()},
                        {"required_fields", Value::object()},
                        {"hidden_fields", Value::list()}});
}

Value save_project(Transaction& tx, const Value& project) {
  const Value readable = Value::object({{"lead_email", email_of(tx.world(), project["lead_id"])},
                                        {"visible_to", audience(tx.world(), project, {})},
                                        {"all_text", prose_of(project)}});
  return put_record(tx, projects(), project.with(readable));
}

Value issue_types_of(const World& world, const Value& project) {
  const Value all = issue_types(world);
  return show_all(project["issue_types"].items(), [&](const Value& name) { return named(all, name); });
}

Value listed_in(const World& world, const Collection& collection, const Value& project) {
  return Value::list(owned_by(world, collection, "project", project["id"]));
}

Value show_project(const Viewer& viewer, const Value& project) {
  return Value::object({{"self", viewer.url("/project/" + project["id"].string())},
                        {"id", project["id"]},
                        {"key", project["key"]},
                        {"name", project["name"]},
                        {"projectTypeKey", project["projectTypeKey"]},
                        {"simplified", false},
                        {"avatarUrls", avatar_urls("project", project["id"])}});
}

Value show_component(const Viewer& viewer, const Value& component) {
  std::vector<Member> members{{"self", viewer.url("/component/" + component["id"].string())}};
  copy_members(members, component, {"id", "name", "description"});
  return Value::object(std::move(members));
}

Value show_version(const Viewer& viewer, const Value& version) {
  std::vector<Member> members{{"self", viewer.url("/version/" + version["id"].string())}};
  copy_members(members, version, {"id", "description", "name", "archived", "released", "releaseDate"});
  return Value::object(std::move(members));
}

Value save_component(Transaction& tx, const Value& project, const Value& component) {
  const Value whole = Value::object({{"assigneeType", "PROJECT_DEFAULT"}})
                          .with(component)
                          .with("lead_email", email_of(tx.world(), component["lead_id"]));
  return save_listed(tx, components(), project, whole, "component");
}

Value save_version(Transaction& tx, const Value& project, const Value& version) {
  for (const char* day : {"startDate", "releaseDate"}) {
    if (version[day].is_null() || is_date(version[day].text())) continue;
    throw field_problem(day, "Please enter the date in the following format: yyyy-MM-dd");
  }
  if (!version["releaseDate"].is_null() && version["startDate"].text() > version["releaseDate"].text()) {
    throw field_problem("startDate", "Start date must be before the release date.");
  }
  const Value whole = Value::object({{"archived", false}, {"released", false}}).with(version);
  return save_listed(tx, versions(), project, whole, "version");
}

Value default_assignee(const Value& project, const Value& component) {
  const Value& rule = component["assigneeType"];
  if (rule == "COMPONENT_LEAD" && !component["lead_id"].is_null()) return component["lead_id"];
  if (rule == "UNASSIGNED") return {};
  return only_if(rule == "PROJECT_LEAD" || project["assigneeType"] == "PROJECT_LEAD", project["lead_id"]);
}

}  // namespace sandlot::jira
