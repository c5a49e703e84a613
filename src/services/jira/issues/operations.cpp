#include <fmt/core.h>

#include <algorithm>

#include "services/common/objects.hpp"
#include "services/jira/endpoints.hpp"
#include "services/jira/issues/issues.hpp"
#include "services/jira/issues/render.hpp"
#include "services/jira/issues/screens.hpp"
#include "services/jira/issues/workflow.hpp"
#include "services/jira/permissions.hpp"
#include "services/jira/projects/projects.hpp"
#include "services/jira/records.hpp"
#include "services/jira/site.hpp"
#include "services/jira/users.hpp"

namespace sandlot::jira {
namespace {

constexpr std::size_t max_created_at_once = 50;
constexpr std::size_t max_fetched_at_once = 100;

Value draft_for(const Editor& editor, const Value& fields) {
  const Value& reference = fields["project"];
  const Value project = find_project(editor.world, reference[reference["id"].is_null() ? "key" : "id"]);
  if (!can_browse(editor.user, project)) throw field_problem("project", "valid project is required");
  if (!may(editor.user, project, "CREATE_ISSUES")) {
    throw field_problem("project", "You do not have permission to create issues in this project.");
  }
  const Value type = referred_to(issue_types_of(editor.world, project), fields["issuetype"]);
  if (type.is_null()) {
    throw field_problem("issuetype",
                        fields["issuetype"].is_null() ? "Specify an issue type" : "Specify a valid issue type");
  }
  return new_issue(editor, project, type["name"])
      .with("status", workflow_of(editor.world, project)["statuses"].items().front());
}

/// The issue stays even if the transition that was asked for fails.
Value try_transition(const Editor& editor, const Value& issue, const Value& sent) {
  const Transaction before = editor.tx;
  try {
    make_transition(editor, issue, Value::object({{"transition", sent["transition"]}}));
    return Value::object({{"status", 200}, {"errorCollection", error_collection(Refusal("none"))}});
  } catch (const Refusal& refusal) {
    editor.tx = before;
    return Value::object({{"status", refusal.status}, {"errorCollection", error_collection(refusal)}});
  }
}

Value create_one(const Editor& editor, const Value& sent) {
  Value draft = draft_for(editor, sent["fields"]);
  draft = fill_in(editor, draft, create_screen(editor, draft), sent, true);
  if (sent["fields"].find("assignee") == nullptr && sent["update"]["assignee"].is_null()) {
    draft = draft.with("assignee_id", automatic_assignee(editor.world, draft));
  }
  if (draft["priority"].is_null()) draft = draft.with("priority", default_priority);
  const Value issue = add_issue(editor, draft);
  apply_parts(editor, issue, sent);
  Value created = show_issue_reference(editor, issue);
  if (sent["transition"].is_null()) return created;
  return created.with("transition", try_transition(editor, find_issue(editor.world, issue["id"]), sent));
}

Reply create(Context& context) { return rest::reply(201, create_one(editor_of(context), context.args)); }

Reply create_many(Context& context) {
  const Editor editor = editor_of(context);
  const auto wanted = context.args["issueUpdates"].items();
  if (wanted.empty() || wanted.size() > max_created_at_once) {
    throw problem(400, "You can create from 1 to 50 issues at a time.");
  }
  std::vector<Value> created;
  std::vector<Value> errors;
  for (std::size_t position = 0; position < wanted.size(); ++position) {
    const Transaction before = context.tx;
    try {
      created.push_back(create_one(editor, wanted[position]));
    } catch (const Refusal& refusal) {
      if (refusal.reason != Reason::vendor) throw;
      context.tx = before;
      errors.push_back(Value::object({{"status", refusal.status},
                                      {"elementErrors", error_collection(refusal)},
                                      {"failedElementNumber", position}}));
    }
  }
  const Value outcome = Value::object({{"issues", Value::list(created)}, {"errors", Value::list(errors)}});
  if (!created.empty()) return rest::reply(201, outcome);
  Refusal refusal = problem(400, "None of the issues could be created.");
  refusal.data = outcome;
  throw refusal;
}

Reply get(Context& context) {
  const Value& args = context.args;
  const Viewer viewer = viewer_of(context);
  const Value issue = visible_issue(viewer, args["issueIdOrKey"]);
  return IssueView(viewer, args["fields"], args["expand"], args["properties"]).show(issue);
}

Reply fetch(Context& context) {
  const Value& args = context.args;
  const Viewer viewer = viewer_of(context);
  const auto names = args["issueIdsOrKeys"].items();
  if (names.empty() || names.size() > max_fetched_at_once) throw problem(400, "Ask for 1 to 100 issues at a time.");
  Records found;
  for (const Value& name : names) {
    const Value issue = find_issue(viewer.world, name);
    if (can_see(viewer, issue)) found = found.set(id_key(issue["id"]), issue);
  }
  const IssueView view(viewer, args["fields"], args["expand"], args["properties"], "*navigable");
  std::vector<Value> shown;
  found.for_each([&](const Value&, const Value& issue) { shown.push_back(view.show(issue)); });
  return Value::object({{"issues", Value::list(std::move(shown))}, {"issueErrors", Value::list()}});
}

Reply edit(Context& context) {
  const Value& args = context.args;
  const Editor editor = editor_of(context);
  const Value issue = visible_issue(editor, args["issueIdOrKey"]);
  require_permission(editor, issue, "EDIT_ISSUES", 400, "You do not have permission to edit issues in this project.");
  if (args["notifyUsers"] == false && !may_administer(editor.user, project_of(editor.world, issue))) {
    throw problem(403, "To discard the user notification either admin or project admin permissions are required.");
  }
  if (args["fields"].is_null() && args["update"].is_null() && args["properties"].is_null()) {
    throw problem(400, "one of 'fields' or 'update' required");
  }
  // Like a transition, a project is passed over: an edit cannot move an issue.
  const Value sent = args.with("fields", args["fields"].without("project"));
  change_issue(editor, fill_in(editor, issue, edit_screen(editor, issue), sent, false),
               {.history_metadata = args["historyMetadata"]});
  apply_parts(editor, issue, args);
  if (!args["returnIssue"].is_true()) return rest::no_content();
  return IssueView(editor, {}, args["expand"]).show(find_issue(editor.world, issue["id"]));
}

Reply assign(Context& context) {
  const Value& args = context.args;
  const Editor editor = editor_of(context);
  const Value issue = visible_issue(editor, args["issueIdOrKey"]);
  require_permission(editor, issue, "ASSIGN_ISSUES", 403, "You do not have permission to assign issues.");
  if (!args["name"].is_null() || !args["key"].is_null()) {
    throw problem(400, "'accountId' must be the only user identifying query parameter in GDPR strict mode.");
  }
  if (args.find("accountId") == nullptr) throw problem(400, "'accountId' is required. It is null for no one.");
  const auto fields = all_fields(editor.world);
  const Value sent = Value::object({{"accountId", args["accountId"]}});
  change_issue(editor, set_field(editor, issue, *find_field(fields, "assignee"), sent));
  return rest::no_content();
}

Reply remove(Context& context) {
  const Editor editor = editor_of(context);
  const Value issue = visible_issue(editor, context.args["issueIdOrKey"]);
  require_permission(editor, issue, "DELETE_ISSUES", 403,
                     "You do not have permission to delete issues in this project.");
  if (level_of(editor.world, issue) == 0 && !children_of(editor.world, issue).empty() &&
      !context.args["deleteSubtasks"].is_true()) {
    throw problem(400, fmt::format("The issue '{}' has subtasks.  You must specify the 'deleteSubtasks' parameter to "
                                   "delete this issue and all its subtasks.",
                                   issue["key"].text()));
  }
  remove_issue(editor, issue);
  return rest::no_content();
}

}  // namespace

Endpoints issue_endpoints() {
  using namespace rest::input;
  const std::vector details{
      object("fields").about("By field id, as in {\"summary\": \"…\", \"priority\": {\"name\": \"High\"}}."),
      object("update").about("By field id, as in {\"labels\": [{\"add\": \"x\"}]}."), object("transition"),
      objects("properties"), object("historyMetadata")};
  return {
      {.name = "createIssue",
       .route = "POST /rest/api/3/issue",
       .summary = "Creates an issue or a sub-task. Its fields need a project, an issuetype and a summary.",
       .query = {flag("updateHistory")},
       .body = details,
       .handle = create},
      {.name = "createIssues",
       .route = "POST /rest/api/3/issue/bulk",
       .summary = "Creates up to 50 issues, each of which may fail by itself.",
       .body = {objects("issueUpdates")},
       .handle = create_many},
      {.name = "getIssue",
       .route = "GET /rest/api/3/issue/{issueIdOrKey}",
       .summary = "Gets an issue.",
       .query = {texts("fields"), flag("fieldsByKeys"), texts("expand"), texts("properties"), flag("updateHistory"),
                 flag("failFast")},
       .gaps = "`operations` cannot be expanded. Only rich text and comments have `renderedFields`.",
       .is_public = true,
       .handle = get},
      {.name = "bulkFetchIssues",
       .route = "POST /rest/api/3/issue/bulkfetch",
       .summary = "Gets up to 100 issues.",
       .body = {texts("issueIdsOrKeys").required(), texts("fields"), flag("fieldsByKeys"), texts("expand"),
                texts("properties")},
       .only_reads = true,
       .handle = fetch},
      {.name = "editIssue",
       .route = "PUT /rest/api/3/issue/{issueIdOrKey}",
       .summary = "Changes an issue's fields, but not its status.",
       .query = {flag("notifyUsers"), flag("overrideScreenSecurity").unsupported(),
                 flag("overrideEditableFlag").unsupported(), flag("returnIssue"), text("expand")},
       .body = details,
       .destroys = true,
       .handle = edit},
      {.name = "assignIssue",
       .route = "PUT /rest/api/3/issue/{issueIdOrKey}/assignee",
       .summary = "Assigns an issue: to no one for null, and to the default assignee for \"-1\".",
       .body = {text("accountId").identifies("user"), text("name"), text("key")},
       .handle = assign},
      {.name = "deleteIssue",
       .route = "DELETE /rest/api/3/issue/{issueIdOrKey}",
       .summary = "Deletes an issue for good.",
       .query = {flag("deleteSubtasks")},
       .handle = remove},
  };
}

}  // namespace sandlot::jira
