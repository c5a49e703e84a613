#include <fmt/core.h>

#include <functional>
#include <set>

#include "services/jira/endpoints.hpp"
#include "services/jira/fields.hpp"
#include "services/jira/projects/projects.hpp"
#include "services/jira/records.hpp"
#include "services/jira/site.hpp"

namespace sandlot::jira {
namespace {

using ShowEntry = Value (*)(const Viewer&, const Value&);

Reply list_entries(const Context& context, const Value& list, ShowEntry show) {
  const Viewer viewer = viewer_of(context);
  return show_all(list.items(), [&](const Value& entry) { return show(viewer, entry); });
}

/// By id, or else by the member `also_by`.
Reply get_entry(const Context& context, const Value& list, ShowEntry show, std::string_view noun,
                std::string_view parameter = "id", std::string_view also_by = "id") {
  const std::string_view wanted = context.args[parameter].text();
  Value entry = entry_with(list, "id", wanted);
  if (entry.is_null()) entry = entry_with(list, also_by, wanted);
  if (entry.is_null()) throw problem(404, fmt::format("The {} with id '{}' does not exist", noun, wanted));
  return show(viewer_of(context), entry);
}

Value show_whole_priority(const Viewer& viewer, const Value& priority) {
  return show_priority(viewer, priority).with(priority);
}

Reply list_types(Context& context) { return list_entries(context, issue_types(context.tx.world()), show_issue_type); }
Reply get_type(Context& context) {
  return get_entry(context, issue_types(context.tx.world()), show_issue_type, "issue type");
}

Reply list_types_of_project(Context& context) {
  const Viewer viewer = viewer_of(context);
  const Value& level = context.args["level"];
  const Value all = issue_types_of(viewer.world, visible_project(viewer, context.args["projectId"]));
  std::vector<Value> shown;
  for (const Value& type : all.items()) {
    if (level.is_null() || level == type["hierarchyLevel"]) shown.push_back(show_issue_type(viewer, type));
  }
  return Value::list(std::move(shown));
}

Reply list_priorities(Context& context) { return list_entries(context, priorities(), show_whole_priority); }
Reply get_priority(Context& context) { return get_entry(context, priorities(), show_whole_priority, "priority"); }

Reply search_priorities(Context& context) {
  const Value& args = context.args;
  const Viewer viewer = viewer_of(context);
  std::vector<Value> found;
  for (const Value& priority : priorities().items()) {
    const bool is_default = priority["name"] == default_priority;
    if ((args["id"].size() == 0 || args["id"].contains(priority["id"])) &&
        (is_default || !args["onlyDefault"].is_true()) &&
        contains_ignoring_case(priority["name"].text(), args["priorityName"].text())) {
      found.push_back(show_whole_priority(viewer, priority).with("isDefault", is_default));
    }
  }
  return Slice(args, 50, 100).page_bean(context, found, std::identity());
}

Reply list_statuses(Context& context) { return list_entries(context, statuses(context.tx.world()), show_status); }
Reply get_status(Context& context) {
  return get_entry(context, statuses(context.tx.world()), show_status, "status", "idOrName", "name");
}

Reply list_categories(Context& context) { return list_entries(context, status_categories(), show_status_category); }
Reply get_category(Context& context) {
  return get_entry(context, status_categories(), show_status_category, "status category", "idOrKey", "key");
}

Reply list_resolutions(Context& context) { return list_entries(context, resolutions(), show_resolution); }
Reply get_resolution(Context& context) { return get_entry(context, resolutions(), show_resolution, "resolution"); }

Reply search_resolutions(Context& context) {
  const Value& args = context.args;
  const Viewer viewer = viewer_of(context);
  std::vector<Value> found;
  for (const Value& resolution : resolutions().items()) {
    const bool is_default = resolution["name"] == default_resolution;
    if ((args["id"].size() == 0 || args["id"].contains(resolution["id"])) &&
        (is_default || !args["onlyDefault"].is_true())) {
      found.push_back(show_resolution(viewer, resolution).with("default", is_default));
    }
  }
  return Slice(args, 50, 100).page_bean(context, found, std::identity());
}

Reply search_fields(Context& context) {
  const Value& args = context.args;
  std::vector<Value> found;
  for (const Field& field : all_fields(context.tx.world())) {
    if ((args["type"].size() == 0 || args["type"].contains(field.is_custom() ? "custom" : "system")) &&
        (args["id"].size() == 0 || args["id"].contains(field.id)) &&
        contains_ignoring_case(field.name.text(), args["query"].text())) {
      found.push_back(
          Value::object({{"id", field.id}, {"key", field.id}, {"name", field.name}, {"schema", show_schema(field)}}));
    }
  }
  const Ordering order = ordering_of(args["orderBy"], "contextsCount lastUsed name screensCount projectsCount");
  if (!order.by.empty() && order.by != "name") throw Refusal(Reason::unsupported, "Sandlot orders fields only by name");
  sort_by(found, order, [&](const Value& field) { return field[order.by].string(); });
  return Slice(args, 50, 100).page_bean(context, found, std::identity());
}

Reply list_fields(Context& context) {
  const Viewer viewer = viewer_of(context);
  std::vector<Value> shown;
  for (const Field& field : all_fields(viewer.world)) {
    if (!field.is_custom() || !viewer.user.is_null()) shown.push_back(show_field(field));
  }
  return Value::list(std::move(shown));
}

Reply get_option(Context& context) {
  const Viewer viewer = viewer_of(context);
  for (const Field& field : all_fields(viewer.world)) {
    const Value option = entry_with(field.definition["options"], "id", context.args["id"].text());
    if (!option.is_null()) return show_option(viewer, option).without("id");
  }
  throw problem(404, fmt::format("A custom field option with id '{}' does not exist", context.args["id"].text()));
}

/// As in Jira, those of issues that the caller cannot see are among them.
Reply list_labels(Context& context) {
  std::set<std::string> labels;
  context.tx.world().records(issues()).for_each([&](const Value&, const Value& issue) {
    for (const Value& label : issue["labels"].items()) labels.insert(label.string());
  });
  const std::vector<Value> sorted(labels.begin(), labels.end());
  return Slice(context.args, 1000, 1000).page_bean(context, sorted, std::identity());
}

Reply server_info(Context& context) {
  const Value title = context.tx.find(settings(), "site")["name"];
  return Value::object({{"baseUrl", site_url("")},
                        {"displayUrl", site_url("")},
                        {"version", "1001.0.0-SNAPSHOT"},
                        {"versionNumbers", Value::list({1001, 0, 0})},
                        {"deploymentType", "Cloud"},
                        {"buildNumber", 100290},
                        {"buildDate", "2025-12-01T00:00:00.000+0000"},
                        {"serverTime", show_time(format_time(context.tx.now()))},
                        {"scmInfo", "sandlot"},
                        {"serverTitle", title.is_null() ? Value("Jira") : title},
                        {"serverTimeZone", "Etc/UTC"}});
}

Reply configuration(Context&) {
  std::vector<Member> members;
  for (const char* name : {"votingEnabled", "watchingEnabled", "unassignedIssuesAllowed", "subTasksEnabled",
                           "issueLinkingEnabled", "timeTrackingEnabled", "attachmentsEnabled"}) {
    members.push_back({name, true});
  }
  const Value time = Value::object(
      {{"workingHoursPerDay", 8}, {"workingDaysPerWeek", 5}, {"timeFormat", "pretty"}, {"defaultUnit", "minute"}});
  return Value::object(std::move(members)).with("timeTrackingConfiguration", time);
}

rest::Endpoint reading(std::string_view name, std::string_view route, std::string_view summary,
                       Reply (*handle)(Context&), std::vector<rest::Input> query = {}) {
  return {.name = name, .route = route, .summary = summary, .query = std::move(query), .handle = handle};
}

}  // namespace

Endpoints site_endpoints() {
  using namespace rest::input;
  return {
      {.name = "getServerInfo",
       .route = "GET /rest/api/3/serverInfo",
       .summary = "Describes the site.",
       .is_public = true,
       .handle = server_info},
      {.name = "getFields",
       .route = "GET /rest/api/3/field",
       .summary = "Lists the fields of issues, with the ids of custom ones.",
       .is_public = true,
       .handle = list_fields},
      {.name = "getConfiguration",
       .route = "GET /rest/api/3/configuration",
       .summary = "Says which features are on.",
       .scopes = {"read:jira-user"},
       .handle = configuration},
      reading("getCustomFieldOption", "GET /rest/api/3/customFieldOption/{id}", "Gets an option of a custom field.",
              get_option),
      reading("getFieldsPaginated", "GET /rest/api/3/field/search", "Finds fields by name.", search_fields,
              {integer("startAt"), integer("maxResults"), texts("type").one_of("custom system"), texts("id"),
               text("query"), text("orderBy"), text("expand").unsupported(), texts("projectIds").unsupported()}),
      reading("searchResolutions", "GET /rest/api/3/resolution/search", "Lists a page of resolutions.",
              search_resolutions, {integer("startAt"), integer("maxResults"), texts("id"), flag("onlyDefault")}),
      reading("getIssueAllTypes", "GET /rest/api/3/issuetype", "Lists the issue types.", list_types),
      reading("getIssueType", "GET /rest/api/3/issuetype/{id}", "Gets an issue type.", get_type),
      reading("getIssueTypesForProject", "GET /rest/api/3/issuetype/project", "Lists a project's issue types.",
              list_types_of_project, {integer("projectId").required(), integer("level")}),
      reading("getPriorities", "GET /rest/api/3/priority", "Lists the priorities.", list_priorities),
      reading("getPriority", "GET /rest/api/3/priority/{id}", "Gets a priority.", get_priority),
      reading("searchPriorities", "GET /rest/api/3/priority/search", "Finds priorities. All projects have the same.",
              search_priorities,
              {integer("startAt"), integer("maxResults"), texts("id"), texts("projectId"), text("priorityName"),
               flag("onlyDefault"), text("expand").unsupported()}),
      reading("getStatuses", "GET /rest/api/3/status", "Lists the statuses.", list_statuses),
      reading("getStatus", "GET /rest/api/3/status/{idOrName}", "Gets a status.", get_status),
      reading("getStatusCategories", "GET /rest/api/3/statuscategory", "Lists the status categories.", list_categories),
      reading("getStatusCategory", "GET /rest/api/3/statuscategory/{idOrKey}", "Gets a status category.", get_category),
      reading("getResolutions", "GET /rest/api/3/resolution", "Lists the resolutions.", list_resolutions),
      reading("getResolution", "GET /rest/api/3/resolution/{id}", "Gets a resolution.", get_resolution),
      reading("getAllLabels", "GET /rest/api/3/label", "Lists the labels in use.", list_labels,
              {integer("startAt"), integer("maxResults")}),
  };
}

}  // namespace sandlot::jira
