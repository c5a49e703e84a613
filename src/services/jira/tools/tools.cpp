#include "services/jira/tools/tools.hpp"

#include <fmt/core.h>

#include <utility>

#include "base/text.hpp"
#include "services/common/objects.hpp"
#include "services/common/tool_arguments.hpp"
#include "services/jira/adf/adf.hpp"
#include "services/jira/fields.hpp"
#include "services/jira/request.hpp"
#include "services/jira/site.hpp"
#include "services/jira/users.hpp"
#include "value/json.hpp"

namespace sandlot::jira {
namespace {

using Impact = Operation::Impact;
using Type = Parameter::Type;

/// A reply without what only a program needs, and with its documents as Markdown.
Value for_reading(const Value& value) {
  if (value.is_list()) return show_all(value.items(), for_reading);
  if (!value.is_object()) return value;
  if (value["type"] == "doc" && !adf::problem_in(value)) return adf::to_markdown(value);
  std::vector<Member> members;
  for (const auto& [key, member] : value.members()) {
    if (!is_listed(key.text(), "self expand avatarUrls iconUrl avatarId colorName"))
      members.push_back({key, for_reading(member)});
  }
  return Value::object(std::move(members));
}

/// Anything but a string is left for the operation to judge.
Value document(const ToolContext& context, const Value& markdown) {
  if (!markdown.is_string()) return markdown;
  return adf::from_markdown(markdown.text(),
                            [&](std::string_view id) { return find_user(context.world, id)["displayName"].string(); });
}

/// Models sometimes send an object as its JSON.
Value object_in(const Value& sent) { return sent.is_string() ? parse_json(sent.text()).value_or(sent) : sent; }

Value with_documents(const ToolContext& context, Value fields) {
  for (const Field& field : all_fields(context.world)) {
    const std::string_view id = field.id.text();
    if (field.kind == Field::Kind::rich_text && fields[id].is_string())
      fields = fields.with(id, document(context, fields[id]));
  }
  return fields;
}

Value wrapped(std::string_view key, const Value& value) {
  return only_if(!value.is_null(), Value::object({{key, value}}));
}

Value as_given(const ToolContext& context) { return context.arguments; }

/// The same arguments, with one under the operation's name for it.
auto renaming(std::string_view from, std::string_view to) {
  return [=](const ToolContext& context) {
    return context.arguments.without(from).with(compact({{to, context.arguments[from]}}));
  };
}

Value search_args(const ToolContext& context) {
  const Value usual =
      Value::list({"summary", "description", "status", "issuetype", "priority", "assignee", "labels", "created"});
  return Value::object({{"fields", usual}}).with(context.arguments);
}

Value create_args(const ToolContext& context) {
  const Value& given = context.arguments;
  const Value more = object_in(given["additional_fields"]);
  if (!more.is_null() && !more.is_object())
    throw field_problem("additional_fields", "Expected an object of fields by id.");
  const Value fields = compact({{"project", wrapped("key", given["projectKey"])},
                                {"issuetype", wrapped("name", given["issueTypeName"])},
                                {"summary", given["summary"]},
                                {"description", given["description"]},
                                {"assignee", wrapped("accountId", given["assignee_account_id"])},
                                {"parent", wrapped("key", given["parent"])}});
  for (const auto& [id, value] : more.members()) {
    if (is_meant(fields[id.text()]) && fields[id.text()] != value)
      throw field_problem("additional_fields", fmt::format("Another argument already sets '{}'.", id.text()));
  }
  return Value::object({{"fields", with_documents(context, fields.with(more))}});
}

Value edit_args(const ToolContext& context) {
  return context.arguments.with(compact({{"fields", with_documents(context, object_in(context.arguments["fields"]))}}));
}

Value transition_args(const ToolContext& context) {
  const Value given = object_in(context.arguments["transition"]);
  if (is_meant(given["fields"])) throw field_problem("transition", "Give `fields` beside it, not in it.");
  return edit_args(context).with(
      compact({{"transition", given.is_object() || given.is_null() ? given : wrapped("id", text_of(given))}}));
}

Value comment_args(const ToolContext& context) {
  const Value& given = context.arguments;
  const Value visibility = object_in(given["commentVisibility"]);
  if (is_meant(visibility) && !is_meant(visibility["type"]))
    throw field_problem("commentVisibility", "Expected a `type` and a `value`.");
  return compact({{"issueIdOrKey", given["issueIdOrKey"]},
                  {"body", document(context, given["commentBody"])},
                  {"visibility", visibility}});
}

Value worklog_args(const ToolContext& context) {
  const Value& given = context.arguments;
  return Value::object({{"started", show_time(format_time(context.world.now()))}})
      .with(given.without("commentBody"))
      .with(compact({{"comment", document(context, given["commentBody"])}}));
}

Value link_args(const ToolContext& context) {
  const Value& given = context.arguments;
  return compact({{"type", wrapped("name", given["type"])},
                  {"inwardIssue", wrapped("key", given["inwardIssue"])},
                  {"outwardIssue", wrapped("key", given["outwardIssue"])}});
}

Value sprint_args(const ToolContext& context) {
  return Value::object({{"state", "active,future"}}).with(context.arguments);
}

Tool tool(const char* name, const char* description, std::vector<ToolParameter> parameters, const char* operation,
          Impact impact, std::function<Value(const ToolContext&)> to_args = as_given) {
  const auto run = [operation](ToolContext& context, const Value& args) {
    const Value reply = for_reading(context.call(operation, args).body);
    return reply.is_object() ? reply
           : reply.is_list() ? Value::object({{"values", reply}})
                             : Value::object({{"success", true}});
  };
  return {name, description, std::move(parameters), operation, impact, std::move(to_args), run};
}

ToolParameter needed(const char* name, const char* description, Type type = Type::string) {
  return {name, type, true, description};
}
ToolParameter maybe(const char* name, const char* description, Type type = Type::string) {
  return {name, type, false, description};
}

ToolParameter issue() { return needed("issueIdOrKey", "The issue's key, such as ENG-1, or its id."); }
ToolParameter start() { return maybe("startAt", "How many to pass over.", Type::integer); }
ToolParameter size() { return maybe("maxResults", "The most to return.", Type::integer); }

std::vector<Tool> reading_tools() {
  const ToolParameter project = needed("projectIdOrKey", "The project's key or id.");
  const ToolParameter fields = maybe("fields", "The ids of the fields to return.", Type::list);
  return {
      tool(
          "searchJiraIssuesUsingJql", "Finds issues with JQL. An issue that has just changed may be missed.",
          {needed("jql", "Must restrict the search, as in: project = ENG AND text ~ \"timeout\" ORDER BY created DESC"),
           fields, size(), maybe("nextPageToken", "From the previous page of the same query.")},
          "searchAndReconsileIssuesUsingJql", Impact::reads, search_args),
      tool("getJiraIssue", "Gets an issue with its fields, comments and links.",
           {issue(), fields, maybe("expand", "Such as \"changelog\", or \"names\" for the names of custom fields.")},
           "getIssue", Impact::reads),
      tool("getTransitionsForJiraIssue", "Lists the ways in which an issue's status can change now.",
           {issue(), maybe("expand", "\"transitions.fields\" adds the fields that each takes.")}, "getTransitions",
           Impact::reads),
      tool("getJiraIssueRemoteIssueLinks", "Lists an issue's links to things outside Jira.", {issue()},
           "getRemoteIssueLinks", Impact::reads),
      tool("getVisibleJiraProjects", "Lists the projects that you can browse.",
           {maybe("searchString", "Part of a key or a name."), start(), size()}, "searchProjects", Impact::reads,
           renaming("searchString", "query")),
      tool("getJiraProjectIssueTypesMetadata", "Lists the types of issue that you can create in a project.",
           {project, start(), size()}, "getCreateIssueMetaIssueTypes", Impact::reads),
      tool("getJiraIssueTypeMetaWithFields",
           "Lists the fields of a new issue: which are required, and the values that they take.",
           {project, needed("issueTypeId", "From getJiraProjectIssueTypesMetadata."), start(), size()},
           "getCreateIssueMetaIssueTypeId", Impact::reads),
      tool("getIssueLinkTypes", "Lists the ways in which issues can be linked.", {}, "getIssueLinkTypes",
           Impact::reads),
      tool("lookupJiraAccountId", "Finds people's account ids.",
           {needed("searchString", "The start of a name or an address.")}, "findUsers", Impact::reads,
           renaming("searchString", "query")),
      tool("atlassianUserInfo", "Gets your own account.", {}, "getCurrentUser", Impact::reads),
      tool("getJiraBoards", "Lists boards.", {maybe("projectKeyOrId", "Only those of this project."), start()},
           "getAllBoards", Impact::reads),
      tool("getJiraSprints", "Lists a board's sprints.",
           {needed("boardId", "From getJiraBoards."),
            maybe("state", "Any of closed, active and future, with commas between. By default the last two."), start()},
           "getAllSprints", Impact::reads, sprint_args),
  };
}

std::vector<Tool> writing_tools() {
  const char* markdown = "Markdown. [~accountid:ID] mentions someone.";
  return {
      tool("createJiraIssue", "Creates an issue.",
           {needed("projectKey", "Such as ENG."), needed("issueTypeName", "Such as Bug, Task or Story."),
            needed("summary", "One line of at most 255 characters."), maybe("description", markdown),
            maybe("assignee_account_id", "From lookupJiraAccountId."),
            maybe("parent", "The key of its epic, or of a sub-task's parent."),
            maybe("additional_fields",
                  R"(An object of other fields by id: {"priority": {"name": "High"}, "labels": ["x"]})", Type::any)},
           "createIssue", Impact::writes, create_args),
      tool("editJiraIssue", "Replaces fields of an issue. It cannot change the status: use transitionJiraIssue.",
           {issue(),
            needed("fields", R"(An object of fields by id: {"assignee": {"accountId": "…"}}. Rich text is Markdown.)",
                   Type::any)},
           "editIssue", Impact::destroys, edit_args),
      tool("transitionJiraIssue", "Changes an issue's status.",
           {issue(), needed("transition", R"({"id": "…"}, from getTransitionsForJiraIssue.)", Type::any),
            maybe("fields", "An object of the fields that the transition asks for.", Type::any)},
           "doTransition", Impact::destroys, transition_args),
      tool("addCommentToJiraIssue", "Comments on an issue.",
           {issue(), needed("commentBody", markdown),
            maybe("commentVisibility", R"(Restricts who sees it: {"type": "role" or "group", "value": NAME})",
                  Type::any)},
           "addComment", Impact::writes, comment_args),
      tool("addWorklogToJiraIssue", "Logs time on an issue.",
           {issue(), needed("timeSpent", "Such as 2h 30m."),
            maybe("started", "Such as 2026-01-05T09:00:00.000+0000. By default, now."), maybe("commentBody", markdown)},
           "addWorklog", Impact::writes, worklog_args),
      tool("createIssueLink", "Links two issues. With the type Blocks, the inward issue blocks the outward one.",
           {needed("type", "A name from getIssueLinkTypes."), needed("inwardIssue", "A key."),
            needed("outwardIssue", "A key.")},
           "linkIssues", Impact::writes, link_args),
      tool("moveJiraIssuesToSprint", "Moves issues to an active or future sprint.",
           {needed("sprintId", "From getJiraSprints."), needed("issues", "Their keys.", Type::list)},
           "moveIssuesToSprintAndRank", Impact::writes),
  };
}

}  // namespace

std::vector<Tool> default_tools() {
  std::vector<Tool> all = reading_tools();
  for (Tool& each : writing_tools()) all.push_back(std::move(each));
  return all;
}

}  // namespace sandlot::jira
