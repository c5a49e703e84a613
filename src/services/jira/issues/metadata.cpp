#include <algorithm>

#include "services/jira/endpoints.hpp"
#include "services/jira/issues/issues.hpp"
#include "services/jira/issues/screens.hpp"
#include "services/jira/permissions.hpp"
#include "services/jira/projects/projects.hpp"
#include "services/jira/site.hpp"

namespace sandlot::jira {
namespace {

Value fields_for(const Viewer& viewer, const Value& project, const Value& type) {
  const Value draft = Value::object({{"project_id", project["id"]}, {"issuetype", type["name"]}});
  return show_screen(viewer, draft, create_screen(viewer, draft));
}

/// Whether a record is among those that two filters name, if either is given.
bool is_chosen(const Value& ids, const Value& id, const Value& names, const Value& name) {
  return (ids.size() == 0 && names.size() == 0) || ids.contains(id) || names.contains(name);
}

Reply for_creating(Context& context) {
  const Value& args = context.args;
  const Viewer viewer = viewer_of(context);
  std::vector<Value> shown;
  for (const Value& project : visible_projects(viewer)) {
    if (!may(viewer.user, project, "CREATE_ISSUES") ||
        !is_chosen(args["projectIds"], project["id"], args["projectKeys"], project["key"])) {
      continue;
    }
    const Value all = issue_types_of(viewer.world, project);
    std::vector<Value> types;
    for (const Value& type : all.items()) {
      if (!is_chosen(args["issuetypeIds"], type["id"], args["issuetypeNames"], type["name"])) continue;
      const Value brief = show_issue_type(viewer, type);
      const bool has_fields = expands(args["expand"], "projects.issuetypes.fields");
      types.push_back(has_fields ? brief.with("fields", fields_for(viewer, project, type)) : brief);
    }
    const Value brief = show_project(viewer, project).without("projectTypeKey").without("simplified");
    shown.push_back(brief.with("issuetypes", Value::list(std::move(types))));
  }
  return Value::object({{"expand", "projects"}, {"projects", Value::list(std::move(shown))}});
}

Value project_to_create_in(const Viewer& viewer, const Value& args) {
  Value project = find_project(viewer.world, args["projectIdOrKey"]);
  if (!may(viewer.user, project, "CREATE_ISSUES")) throw problem(400, "You cannot create issues in this project.");
  return project;
}

Reply types_for_creating(Context& context) {
  const Viewer viewer = viewer_of(context);
  const Value types = issue_types_of(viewer.world, project_to_create_in(viewer, context.args));
  return Slice(context.args, 50, 200).page("issueTypes", types.items(), [&](const Value& type) {
    return show_issue_type(viewer, type);
  });
}

Reply fields_for_creating(Context& context) {
  const Viewer viewer = viewer_of(context);
  const Value project = project_to_create_in(viewer, context.args);
  const Value type = entry_with(issue_types_of(viewer.world, project), "id", context.args["issueTypeId"].text());
  if (type.is_null()) throw problem(400, "The issue type is not valid for this project.");
  const Value by_id = fields_for(viewer, project, type);
  std::vector<Value> fields;
  std::ranges::transform(by_id.members(), std::back_inserter(fields), &Member::value);
  return Slice(context.args, 50, 200).page("fields", fields, [](const Value& field) {
    return field.with("fieldId", field["key"]);
  });
}

Reply for_editing(Context& context) {
  const Viewer viewer = viewer_of(context);
  const Value issue = visible_issue(viewer, context.args["issueIdOrKey"]);
  return Value::object({{"fields", show_screen(viewer, issue, edit_screen(viewer, issue))}});
}

}  // namespace

Endpoints metadata_endpoints() {
  using namespace rest::input;
  return {
      {.name = "getCreateIssueMeta",
       .route = "GET /rest/api/3/issue/createmeta",
       .summary = "Lists the projects and issue types in which the caller can create issues.",
       .query = {texts("projectIds"), texts("projectKeys"), texts("issuetypeIds"), texts("issuetypeNames"),
                 text("expand")},
       .handle = for_creating},
      {.name = "getCreateIssueMetaIssueTypes",
       .route = "GET /rest/api/3/issue/createmeta/{projectIdOrKey}/issuetypes",
       .summary = "Lists the issue types that the caller can create in a project.",
       .query = {integer("startAt"), integer("maxResults")},
       .handle = types_for_creating},
      {.name = "getCreateIssueMetaIssueTypeId",
       .route = "GET /rest/api/3/issue/createmeta/{projectIdOrKey}/issuetypes/{issueTypeId}",
       .summary = "Lists the fields of a new issue, with those that are required and their allowed values.",
       .query = {integer("startAt"), integer("maxResults")},
       .handle = fields_for_creating},
      {.name = "getEditIssueMeta",
       .route = "GET /rest/api/3/issue/{issueIdOrKey}/editmeta",
       .summary = "Lists the fields of an issue that the caller can edit.",
       .query = {flag("overrideScreenSecurity").unsupported(), flag("overrideEditableFlag").unsupported()},
       .handle = for_editing},
  };
}

}  // namespace sandlot::jira
