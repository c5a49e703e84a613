#include "services/jira/site.hpp"

#include <fmt/core.h>

#include "base/text.hpp"
#include "services/jira/records.hpp"

namespace sandlot::jira {
namespace {

Value entry(const char* id, const char* name, const char* description) {
  return Value::object({{"id", id}, {"name", name}, {"description", description}});
}

std::string self_of(const Viewer& viewer, std::string_view resource, const Value& item) {
  return viewer.url(fmt::format("/{}/{}", resource, text_of(item["id"])));
}

std::string icon_of(std::string_view folder, const Value& item) {
  return site_url(fmt::format("/images/icons/{}/{}.svg", folder, item["id"].text()));
}

}  // namespace

Value statuses(const World& world) { return world.find(settings(), "statuses"); }
Value issue_types(const World& world) { return world.find(settings(), "issue_types"); }

const Value& default_statuses() {
  static const Value list = Value::list({entry("10000", "To Do", "").with("category", "new"),
                                         entry("3", "In Progress", "").with("category", "indeterminate"),
                                         entry("10001", "Done", "").with("category", "done")});
  return list;
}

const Value& default_issue_types() {
  static const Value list =
      Value::list({entry("10002", "Task", "A piece of work.").with("hierarchyLevel", 0),
                   entry("10004", "Bug", "Something that does not work as it should.").with("hierarchyLevel", 0),
                   entry("10001", "Story", "A feature, as its user sees it.").with("hierarchyLevel", 0),
                   entry("10000", "Epic", "A large goal, made of other issues.").with("hierarchyLevel", 1),
                   entry("10003", "Sub-task", "A part of another issue.").with("hierarchyLevel", -1)});
  return list;
}

const Value& priorities() {
  static const Value list = Value::list({entry("1", "Highest", "Blocks progress.").with("statusColor", "#d04437"),
                                         entry("2", "High", "Could block progress.").with("statusColor", "#f15C75"),
                                         entry("3", "Medium", "May slow progress.").with("statusColor", "#f79232"),
                                         entry("4", "Low", "Easy to work around.").with("statusColor", "#707070"),
                                         entry("5", "Lowest", "Hardly matters.").with("statusColor", "#999999")});
  return list;
}

const Value& resolutions() {
  static const Value list = Value::list({entry("10000", "Done", "The work is finished."),
                                         entry("10001", "Won't Do", "No one will work on it."),
                                         entry("10002", "Duplicate", "Another issue covers it."),
                                         entry("10003", "Cannot Reproduce", "No one could make it happen again.")});
  return list;
}

const Value& link_types() {
  const auto type = [](const char* id, const char* name, const char* inward, const char* outward) {
    return Value::object({{"id", id}, {"name", name}, {"inward", inward}, {"outward", outward}});
  };
  static const Value list = Value::list({type("10000", "Blocks", "is blocked by", "blocks"),
                                         type("10001", "Cloners", "is cloned by", "clones"),
                                         type("10002", "Duplicate", "is duplicated by", "duplicates"),
                                         type("10003", "Relates", "relates to", "relates to"),
                                         type("10004", "Problem/Incident", "is caused by", "causes")});
  return list;
}

const Value& status_categories() {
  const auto category = [](int id, const char* key, const char* colour, const char* name) {
    return Value::object({{"id", id}, {"key", key}, {"colorName", colour}, {"name", name}});
  };
  static const Value list =
      Value::list({category(1, "undefined", "medium-gray", "No Category"), category(2, "new", "blue-gray", "To Do"),
                   category(4, "indeterminate", "yellow", "In Progress"), category(3, "done", "green", "Done")});
  return list;
}

std::string text_of(const Value& value) { return value.is_number() ? value.number_text() : value.string(); }

Value entry_with(const Value& list, std::string_view member, std::string_view text) {
  if (text.empty()) return {};
  for (const Value& item : list.items()) {
    const Value& own = item[member];
    if (own.is_string() ? equals_ignoring_case(own.text(), text) : text_of(own) == text) return item;
  }
  return {};
}

Value referred_to(const Value& list, const Value& reference) {
  if (!reference["id"].is_null()) return entry_with(list, "id", text_of(reference["id"]));
  // Unlike JQL, a field takes a name only as it is spelt.
  const Value found = named(list, reference["name"]);
  return found["name"] == reference["name"] ? found : Value();
}

Value show_status_category(const Viewer& viewer, const Value& category) {
  if (category.is_null()) return {};
  return Value::object({{"self", self_of(viewer, "statuscategory", category)}}).with(category);
}

Value show_status(const Viewer& viewer, const Value& status) {
  if (status.is_null()) return {};
  const Value category = entry_with(status_categories(), "key", status["category"].text());
  return Value::object({{"self", self_of(viewer, "status", status)},
                        {"description", status["description"]},
                        {"iconUrl", icon_of("statuses", status)},
                        {"name", status["name"]},
                        {"id", status["id"]},
                        {"statusCategory", show_status_category(viewer, category)}});
}

Value show_issue_type(const Viewer& viewer, const Value& type) {
  if (type.is_null()) return {};
  return Value::object({{"self", self_of(viewer, "issuetype", type)},
                        {"id", type["id"]},
                        {"description", type["description"]},
                        {"iconUrl", icon_of("issuetypes", type)},
                        {"name", type["name"]},
                        {"subtask", type["hierarchyLevel"].integer() < 0},
                        {"avatarId", id_number(type["id"]).integer() + 300},
                        {"hierarchyLevel", type["hierarchyLevel"]}});
}

Value show_priority(const Viewer& viewer, const Value& priority) {
  if (priority.is_null()) return {};
  return Value::object({{"self", self_of(viewer, "priority", priority)},
                        {"iconUrl", icon_of("priorities", priority)},
                        {"name", priority["name"]},
                        {"id", priority["id"]}});
}

Value show_resolution(const Viewer& viewer, const Value& resolution) {
  if (resolution.is_null()) return {};
  return Value::object({{"self", self_of(viewer, "resolution", resolution)}}).with(resolution);
}

Value show_link_type(const Viewer& viewer, const Value& type) {
  return type.is_null() ? type : type.with("self", self_of(viewer, "issueLinkType", type));
}

}  // namespace sandlot::jira
