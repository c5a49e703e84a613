#include <fmt/core.h>

#include <algorithm>

#include "base/text.hpp"
#include "services/common/html.hpp"
#include "services/common/objects.hpp"
#include "services/jira/adf/adf.hpp"
#include "services/jira/endpoints.hpp"
#include "services/jira/issues/issues.hpp"
#include "services/jira/permissions.hpp"
#include "services/jira/projects/projects.hpp"
#include "services/jira/records.hpp"
#include "services/jira/users.hpp"

namespace sandlot::jira {
namespace {

constexpr std::int64_t largest_page = 1000;

Value show_groups(const Viewer& viewer, const Value& user) {
  return show_all(user["groups"].items(),
                  [&](const Value& name) { return show_group(viewer, find_group(viewer.world, {}, name)); });
}

Value show_whole(const Viewer& viewer, const Value& user, const Value& expand) {
  const auto wrapped = [&](const char* name, const Value& items) {
    return Value::object({{"size", items.size()}, {"items", expands(expand, name) ? items : Value::list()}});
  };
  const Value products = Value::list({Value::object({{"key", "jira-software"}, {"name", "Jira Software"}})});
  return show_user(viewer, user)
      .with(Value::object({{"locale", "en_US"},
                           {"groups", wrapped("groups", show_groups(viewer, user))},
                           {"applicationRoles", wrapped("applicationRoles", products)},
                           {"expand", "groups,applicationRoles"}}));
}

Value user_named(const Viewer& viewer, const Value& args) {
  refuse_usernames(args);
  if (args["accountId"].is_null()) throw problem(400, "The 'accountId' query parameter needs to be provided");
  Value user = find_user(viewer.world, args["accountId"]);
  if (user.is_null()) throw problem(404, "Specified user does not exist or you do not have required permissions");
  return user;
}

/// By the start of any word of the name, or of the address. An account id or a hidden address must be whole.
bool matches(const Value& user, std::string_view query) {
  const std::string wanted = to_lower(trim(query));
  const std::string email = to_lower(user["emailAddress"].text());
  return user["accountId"].text() == query ||
         (" " + to_lower(user["displayName"].text())).find(" " + wanted) != std::string::npos ||
         (user["hides_email"].is_true() ? email == wanted : email.starts_with(wanted));
}

/// The active users whom `query` or `accountId` selects, by name.
std::vector<Value> users_asked_for(const Viewer& viewer, const Value& args) {
  refuse_usernames(args);
  if (!args["query"].is_null() && !args["accountId"].is_null()) {
    throw problem(400, "The query parameters 'query' and 'accountId' are mutually exclusive.");
  }
  auto found = all_of(viewer.world, users());
  std::erase_if(found, [&](const Value& user) {
    if (!args["accountId"].is_null()) return user["accountId"] != args["accountId"];
    return !user["active"].is_true() || !matches(user, args["query"].text());
  });
  sort_by(found, {}, [](const Value& user) { return to_lower(user["displayName"].text()); });
  return found;
}

Reply page_of(const Viewer& viewer, const std::vector<Value>& found, const Value& args) {
  return Slice(args, 50, largest_page).of(found, [&](const Value& user) { return show_user(viewer, user); });
}

Reply myself(Context& context) {
  const Viewer viewer = viewer_of(context);
  return show_whole(viewer, viewer.user, context.args["expand"]);
}

Reply session(Context& context) {
  const Viewer viewer = viewer_of(context);
  return Value::object({{"self", show_user(viewer, viewer.user)["self"]}, {"name", viewer.user["accountId"]}});
}

Reply get(Context& context) {
  const Viewer viewer = viewer_of(context);
  return show_whole(viewer, user_named(viewer, context.args), context.args["expand"]);
}

Reply get_many(Context& context) {
  const Viewer viewer = viewer_of(context);
  refuse_usernames(context.args);
  auto found = all_of(viewer.world, users());
  std::erase_if(found, [&](const Value& user) { return !context.args["accountId"].contains(user["accountId"]); });
  return Slice(context.args, 10, 200).page_bean(context, found, [&](const Value& user) {
    return show_user(viewer, user);
  });
}

Reply list_groups(Context& context) {
  const Viewer viewer = viewer_of(context);
  return show_groups(viewer, user_named(viewer, context.args));
}

Reply list_all(Context& context) {
  const Viewer viewer = viewer_of(context);
  return page_of(viewer, all_of(viewer.world, users()), context.args);
}

Reply search(Context& context) {
  const Value& args = context.args;
  const Viewer viewer = viewer_of(context);
  const auto found = users_asked_for(viewer, args);
  if (args["query"].is_null() && args["accountId"].is_null()) {
    throw problem(400, "One of 'query', 'accountId' or 'property' query parameters must be provided.");
  }
  return page_of(viewer, found, args);
}

/// The users who have a permission in each of these projects.
Reply search_with(const Viewer& viewer, const Value& args, const std::vector<Value>& projects,
                  std::string_view permission) {
  auto found = users_asked_for(viewer, args);
  std::erase_if(found, [&](const Value& user) {
    return !std::ranges::all_of(projects, [&](const Value& project) { return may(user, project, permission); });
  });
  return page_of(viewer, found, args);
}

Value project_named(const Viewer& viewer, const Value& args, const char* parameter) {
  const Value& issue = args[args["issueKey"].is_null() ? "issueId" : "issueKey"];
  if (!issue.is_null()) return project_of(viewer.world, visible_issue(viewer, issue));
  if (args[parameter].is_null()) throw problem(400, "No project, issue key or issue ID was provided");
  return visible_project(viewer, args[parameter]);
}

Reply search_assignable(Context& context) {
  const Viewer viewer = viewer_of(context);
  return search_with(viewer, context.args, {project_named(viewer, context.args, "project")}, "ASSIGNABLE_USER");
}

Reply search_assignable_in_all(Context& context) {
  const Viewer viewer = viewer_of(context);
  std::vector<Value> chosen;
  for (const Value& key : context.args["projectKeys"].items()) chosen.push_back(visible_project(viewer, key));
  return search_with(viewer, context.args, chosen, "ASSIGNABLE_USER");
}

Reply search_browsers(Context& context) {
  const Viewer viewer = viewer_of(context);
  return search_with(viewer, context.args, {project_named(viewer, context.args, "projectKey")}, "BROWSE_PROJECTS");
}

Reply pick(Context& context) {
  const Value& args = context.args;
  const Viewer viewer = viewer_of(context);
  auto found = users_asked_for(viewer, args);
  std::erase_if(found, [&](const Value& user) { return args["excludeAccountIds"].contains(user["accountId"]); });
  const Value shown = Slice(args, 50, largest_page).of(found, [&](const Value& user) {
    return compact(
        {{"accountId", user["accountId"]},
         {"accountType", "atlassian"},
         {"displayName", user["displayName"]},
         {"html", escape_html(user["displayName"].text())},
         {"avatarUrl", only_if(args["showAvatar"].is_true(), avatar_urls("user", user["accountId"])["16x16"])}});
  });
  return Value::object({{"users", shown},
                        {"total", found.size()},
                        {"header", fmt::format("Showing {} of {} matching users", shown.size(), found.size())}});
}

}  // namespace

Endpoints user_endpoints() {
  using namespace rest::input;
  const rest::Input account = text("accountId").identifies("user");
  const auto searching = [&](std::vector<rest::Input> own) {
    own.insert(own.end(), {text("query").about("The start of a name or an email address."), account, text("username"),
                           integer("startAt"), integer("maxResults")});
    return own;
  };
  Endpoints endpoints{
      {.name = "getCurrentUser",
       .route = "GET /rest/api/3/myself",
       .summary = "Gets the caller's own account.",
       .query = {text("expand")},
       .handle = myself},
      {.name = "currentUser",
       .route = "GET /rest/auth/1/session",
       .summary = "Says whether a credential is good, for older clients.",
       .is_auxiliary = true,
       .handle = session},
      {.name = "getUser",
       .route = "GET /rest/api/3/user",
       .summary = "Gets a user.",
       .query = {account, text("username"), text("key"), text("expand")},
       .handle = get},
      {.name = "bulkGetUsers",
       .route = "GET /rest/api/3/user/bulk",
       .summary = "Gets several users.",
       .query = {texts("accountId").required().identifies("user"), texts("username"), texts("key"), integer("startAt"),
                 integer("maxResults")},
       .handle = get_many},
      {.name = "getUserGroups",
       .route = "GET /rest/api/3/user/groups",
       .summary = "Lists a user's groups.",
       .query = {account, text("username"), text("key")},
       .handle = list_groups},
      {.name = "getAllUsers",
       .route = "GET /rest/api/3/users/search",
       .summary = "Lists all users, active or not.",
       .query = {integer("startAt"), integer("maxResults")},
       .handle = list_all},
      {.name = "getAllUsersDefault",
       .route = "GET /rest/api/3/users",
       .summary = "Lists all users, active or not.",
       .query = {integer("startAt"), integer("maxResults")},
       .handle = list_all},
      {.name = "findUsers",
       .route = "GET /rest/api/3/user/search",
       .summary = "Finds users, and so their account ids.",
       .query = searching({text("property").unsupported()}),
       .handle = search},
      {.name = "findAssignableUsers",
       .route = "GET /rest/api/3/user/assignable/search",
       .summary = "Finds users who can be assigned an issue, or a project's issues.",
       .query = searching({text("project"), text("issueKey"), text("issueId"), text("sessionId"),
                           integer("actionDescriptorId"), flag("recommend")}),
       .handle = search_assignable},
      {.name = "findBulkAssignableUsers",
       .route = "GET /rest/api/3/user/assignable/multiProjectSearch",
       .summary = "Finds users who can be assigned issues in each of several projects.",
       .query = searching({texts("projectKeys").required()}),
       .handle = search_assignable_in_all},
      {.name = "findUsersWithBrowsePermission",
       .route = "GET /rest/api/3/user/viewissue/search",
       .summary = "Finds users who can see an issue or a project.",
       .query = searching({text("projectKey"), text("issueKey")}),
       .handle = search_browsers},
      {.name = "findUsersForPicker",
       .route = "GET /rest/api/3/user/picker",
       .summary = "Suggests users.",
       .query = {text("query").required(), integer("maxResults"), flag("showAvatar"), texts("exclude").unsupported(),
                 texts("excludeAccountIds"), text("avatarSize"), flag("excludeConnectUsers")},
       .gaps = "`html` does not mark what matched.",
       .handle = pick},
  };
  for (rest::Endpoint& endpoint : endpoints) endpoint.scopes = {"read:jira-user"};
  return endpoints;
}

}  // namespace sandlot::jira
