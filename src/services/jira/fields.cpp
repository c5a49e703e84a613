#include "services/jira/fields.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>

#include "base/text.hpp"
#include "services/common/objects.hpp"
#include "services/jira/records.hpp"

namespace sandlot::jira {
namespace {

using enum Field::Kind;

constexpr std::string_view custom_prefix = "customfield_";

struct CustomType {
  std::string_view name;
  Field::Kind kind;
  std::string_view label;  ///< After the field's name in one of its names in JQL
};

constexpr auto custom_types = std::to_array<CustomType>({
    {"textfield", text, "Short text"},
    {"textarea", rich_text, "Paragraph"},
    {"url", url, "URL Field"},
    {"float", number, "Number"},
    {"datepicker", date, "Date"},
    {"datetime", datetime, "Time stamp"},
    {"labels", labels, "Labels"},
    {"select", option, "Dropdown"},
    {"radiobuttons", option, "Radio Buttons"},
    {"multiselect", options, "Select List (multiple choices)"},
    {"multicheckboxes", options, "Checkboxes"},
    {"userpicker", user, "User Picker (single user)"},
    {"multiuserpicker", Field::Kind::users, "User Picker (multiple users)"},
});

Field computed(const char* id, const char* name, std::string_view type, std::string_view clauses = {}) {
  return {.id = id, .name = name, .clauses = clauses, .type = type};
}

Field settable(Field field) {
  field.is_settable = true;
  return field;
}

Field of_plugin(Field field, std::string_view plugin) {
  field.definition = Value::object({{"plugin", plugin}});
  return field;
}

const std::vector<Field>& built_in_fields() {
  static const std::vector<Field> all{
      {"summary", "Summary", text, "summary", "summary", true},
      {"issuetype", "Issue Type", issue_type, "issuetype", "issuetype,type", true},
      {"project", "Project", project, "project_id", "project", true},
      {"parent", "Parent", parent, "parent_id", "parent", true},
      {"description", "Description", rich_text, "description", "description", true},
      {"environment", "Environment", rich_text, "environment", "environment", true},
      {"status", "Status", status, "status", "status"},
      {"priority", "Priority", priority, "priority", "priority", true},
      {"resolution", "Resolution", resolution, "resolution", "resolution"},
      {"assignee", "Assignee", user, "assignee_id", "assignee", true},
      {"reporter", "Reporter", user, "reporter_id", "reporter", true},
      {"creator", "Creator", user, "creator_id", "creator"},
      {"labels", "Labels", labels, "labels", "labels", true},
      {"components", "Components", Field::Kind::components, "component_ids", "component", true},
      {"fixVersions", "Fix versions", Field::Kind::versions, "fix_version_ids", "fixVersion", true},
      {"versions", "Affects versions", Field::Kind::versions, "version_ids", "affectedVersion", true},
      {"duedate", "Due date", date, "duedate", "due,duedate", true},
      {"created", "Created", datetime, "created", "created,createdDate"},
      {"updated", "Updated", datetime, "updated", "updated,updatedDate"},
      {"resolutiondate", "Resolved", datetime, "resolutiondate", "resolutiondate,resolved"},
      {"statuscategorychangedate", "Status Category Changed", datetime, "status_category_changed",
       "statusCategoryChangedDate"},
      {"timeoriginalestimate", "Original estimate", number, "original_estimate",
       "originalEstimate,timeoriginalestimate"},
      {"timeestimate", "Remaining Estimate", number, "remaining_estimate", "remainingEstimate,timeestimate"},
      {"timespent", "Time Spent", number, "time_spent", "timespent"},
      settable(computed("timetracking", "Time tracking", "timetracking")),
      settable(computed("issuelinks", "Linked Issues", "array:issuelinks", "issueLink")),
      settable(computed("comment", "Comment", "comments-page", "comment")),
      settable(computed("worklog", "Log Work", "array:worklog")),
      computed("attachment", "Attachment", "array:attachment", "attachments"),
      computed("subtasks", "Sub-tasks", "array:issuelinks", "subtasks"),
      computed("watches", "Watchers", "watches", "watchers"),
      computed("votes", "Votes", "votes", "votes"),
      computed("progress", "Progress", "progress", "progress"),
      computed("statusCategory", "Status Category", "statusCategory", "statusCategory"),
      of_plugin({story_points_field, story_points_name, number, "", "", true},
                "com.pyxis.greenhopper.jira:jsw-story-points"),
      of_plugin({rank_field, "Rank", rank, "rank"}, "com.pyxis.greenhopper.jira:gh-lexo-rank"),
      of_plugin({sprint_field, "Sprint", sprints, "sprint_ids", "", true}, "com.pyxis.greenhopper.jira:gh-sprint"),
  };
  return all;
}

const CustomType* type_of(const Value& definition) {
  const auto* found = std::ranges::find(custom_types, definition["type"].text(), &CustomType::name);
  return found != custom_types.end() ? found : nullptr;
}

/// "string", or "array:string".
std::string_view schema_type(const Field& field) {
  static constexpr auto by_kind =
      std::to_array<std::string_view>({"string",     "string",          "string",        "number",       "date",
                                       "datetime",   "array:string",    "option",        "array:option", "user",
                                       "array:user", "project",         "issuetype",     "status",       "priority",
                                       "resolution", "array:component", "array:version", "array:json",   "issuelink",
                                       "any"});
  static_assert(by_kind.size() == static_cast<std::size_t>(other));
  return field.kind == other ? field.type : by_kind.at(static_cast<std::size_t>(field.kind));
}

std::string_view custom_number(const Field& field) { return field.id.text().substr(custom_prefix.size()); }

}  // namespace

bool Field::is_list() const { return schema_type(*this).starts_with("array:"); }

std::vector<std::string> custom_field_types() {
  std::vector<std::string> names;
  names.reserve(custom_types.size());
  for (const CustomType& type : custom_types) names.emplace_back(type.name);
  return names;
}

std::vector<Field> all_fields(const World& world) {
  std::vector<Field> fields = built_in_fields();
  const Value definitions = world.find(settings(), "custom_fields");
  for (const Value& definition : definitions.items()) {
    fields.push_back({.id = definition["id"],
                      .name = definition["name"],
                      .kind = type_of(definition)->kind,
                      .is_settable = true,
                      .definition = definition});
  }
  return fields;
}

const Field* find_field(const std::vector<Field>& fields, std::string_view id) {
  const auto found = std::ranges::find(fields, id, [](const Field& field) { return field.id.text(); });
  return found != fields.end() ? &*found : nullptr;
}

std::vector<std::string> clause_names(const Field& field) {
  if (!field.is_custom()) return words_of(field.clauses);
  std::vector<std::string> names{fmt::format("cf[{}]", custom_number(field)), field.name.string()};
  if (const CustomType* type = type_of(field.definition)) {
    names.push_back(fmt::format("{}[{}]", field.name.text(), type->label));
  }
  return names;
}

Value value_of(const Value& issue, const Field& field) {
  if (field.kind == other) return {};
  return field.slot.empty() ? issue["custom_fields"][field.name.text()] : issue[field.slot];
}

Value document_of(const Value& issue, const Field& field) {
  return field.slot.empty() ? issue["custom_adf"][field.name.text()] : issue[fmt::format("{}_adf", field.slot)];
}

Value with_value(const Value& issue, const Field& field, const Value& value) {
  const bool is_rich = field.kind == rich_text;
  const Value& own = is_rich ? value["wiki"] : value;
  if (!field.slot.empty()) {
    const Value changed = issue.with(field.slot, own);
    return is_rich ? changed.with(fmt::format("{}_adf", field.slot), value["adf"]) : changed;
  }
  const std::string_view name = field.name.text();
  const bool is_empty_list = own.is_list() && own.size() == 0;
  const Value changed = issue.with("custom_fields", issue["custom_fields"].with(name, only_if(!is_empty_list, own)));
  return is_rich ? changed.with("custom_adf", issue["custom_adf"].with(name, value["adf"])) : changed;
}

Value show_schema(const Field& field) {
  const auto words = split(schema_type(field), ':');
  const Value schema = compact({{"type", words.front()}, {"items", only_if(words.size() > 1, words.back())}});
  if (!field.is_custom()) return schema.with("system", field.id);
  const Value& plugin = field.definition["plugin"];
  const std::string standard = "com.atlassian.jira.plugin.system.customfieldtypes:" + field.definition["type"].string();
  return schema.with("custom", plugin.is_null() ? Value(standard) : plugin)
      .with("customId", id_number(custom_number(field)));
}

Value show_field(const Field& field) {
  const auto clauses = clause_names(field);
  return Value::object({{"id", field.id},
                        {"key", field.id},
                        {"name", field.name},
                        {"custom", field.is_custom()},
                        {"orderable", field.is_settable},
                        {"navigable", true},
                        {"searchable", !clauses.empty()},
                        {"clauseNames", Value::list_of(clauses)},
                        {"schema", show_schema(field)}});
}

Value show_option(const Viewer& viewer, const Value& choice) {
  if (choice.is_null()) return {};
  return Value::object({{"self", viewer.url("/customFieldOption/" + choice["id"].string())},
                        {"value", choice["name"]},
                        {"id", choice["id"]}});
}

}  // namespace sandlot::jira
