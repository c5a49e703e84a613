#include <fmt/core.h>

#include <algorithm>

#include "base/text.hpp"
#include "services/common/html.hpp"
#include "services/common/objects.hpp"
#include "services/jira/adf/adf.hpp"
#include "services/jira/audiences.hpp"
#include "services/jira/endpoints.hpp"
#include "services/jira/records.hpp"
#include "services/jira/users.hpp"

namespace sandlot::jira {
namespace {

Value group_named(const World& world, const Value& args) {
  if (args["groupId"].is_null() == args["groupname"].is_null()) {
    throw problem(400, "Exactly one of 'groupname' and 'groupId' must be provided.");
  }
  Value group = find_group(world, args["groupId"], args["groupname"]);
  if (group.is_null()) throw problem(404, "Specified group does not exist.");
  return group;
}

std::vector<Value> members_of(const World& world, const Value& group, bool with_inactive) {
  auto found = all_of(world, users());
  std::erase_if(found, [&](const Value& user) {
    return !user["groups"].contains(group["name"]) || (!with_inactive && !user["active"].is_true());
  });
  sort_by(found, {}, [](const Value& user) { return to_lower(user["displayName"].text()); });
  return found;
}

/// `expand` may end in a range of members: "users[50:99]".
Value show_whole(const Viewer& viewer, const Value& group, const Value& expand) {
  constexpr std::int64_t page_size = 50;
  const auto members = members_of(viewer.world, group, false);
  const std::string_view range = expand.text().substr(expand.text().find('[') + 1);
  const std::int64_t first = parse_decimal(range.substr(0, range.find(':'))).value_or(0);
  const Slice slice(Value::object({{"startAt", first}}), expands(expand, "users") ? page_size : 0, 0);
  const Value items = slice.of(members, [&](const Value& user) { return show_user(viewer, user); });
  const Value page =
      Value::object({{"size", members.size()},
                     {"items", items},
                     {"max-results", page_size},
                     {"start-index", slice.start},
                     {"end-index", slice.start + std::max<std::int64_t>(std::ssize(items.items()) - 1, 0)}});
  return show_group(viewer, group).with("users", page).with("expand", "users");
}

Reply get(Context& context) {
  const Viewer viewer = viewer_of(context);
  return show_whole(viewer, group_named(viewer.world, context.args), context.args["expand"]);
}

Reply list_members(Context& context) {
  const Value& args = context.args;
  const Viewer viewer = viewer_of(context);
  const auto members =
      members_of(viewer.world, group_named(viewer.world, args), args["includeInactiveUsers"].is_true());
  return Slice(args, 50, 50).page_bean(context, members, [&](const Value& user) { return show_user(viewer, user); });
}

Value show_briefly(const Value& group) { return group.without("created_seq"); }

Reply get_many(Context& context) {
  const Value& ids = context.args["groupId"];
  const Value& names = context.args["groupName"];
  auto found = all_of(context.tx.world(), groups());
  std::erase_if(found, [&](const Value& group) {
    return ids.size() + names.size() > 0 && !ids.contains(group["groupId"]) && !names.contains(group["name"]);
  });
  return Slice(context.args, 50, 100).page_bean(context, found, show_briefly);
}

Reply pick(Context& context) {
  const Value& args = context.args;
  const World& world = context.tx.world();
  refuse_usernames(args);
  auto found = all_of(world, groups());
  std::erase_if(found, [&](const Value& group) {
    return !contains_ignoring_case(group["name"].text(), args["query"].text()) ||
           args["exclude"].contains(group["name"]) || args["excludeId"].contains(group["groupId"]) ||
           (!args["accountId"].is_null() && !find_user(world, args["accountId"])["groups"].contains(group["name"]));
  });
  const Value shown = Slice(args, 20, 1000).of(found, [](const Value& group) {
    return show_briefly(group).with("html", escape_html(group["name"].text())).with("labels", Value::list());
  });
  return Value::object({{"header", fmt::format("Showing {} of {} matching groups", shown.size(), found.size())},
                        {"total", found.size()},
                        {"groups", shown}});
}

Value change_membership(Context& context, bool joins) {
  const Editor editor = editor_of(context);
  require_site_admin(editor);
  Value group = group_named(editor.world, context.args);
  const Value user = find_user(editor.world, context.args["accountId"]);
  if (user.is_null()) throw problem(404, "Specified user does not exist or you do not have required permissions");
  if (user["groups"].contains(group["name"]) == joins) {
    throw problem(400,
                  fmt::format("The user is {} a member of '{}'.", joins ? "already" : "not", group["name"].text()));
  }
  const Value now_in = joins ? user["groups"].appended(group["name"]) : without_item(user["groups"], group["name"]);
  editor.tx.put(users(), user["accountId"], user.with("groups", now_in));
  refresh_audiences(editor.tx);
  return group;
}

Reply add_member(Context& context) {
  const Value group = change_membership(context, true);
  return rest::reply(201, show_whole(viewer_of(context), group, {}));
}

Reply remove_member(Context& context) {
  refuse_usernames(context.args);
  change_membership(context, false);
  return rest::no_content(200);
}

}  // namespace

Endpoints group_endpoints() {
  using namespace rest::input;
  const rest::Input account = text("accountId").identifies("user");
  return {
      {.name = "getGroup",
       .route = "GET /rest/api/3/group",
       .summary = "Gets a group.",
       .query = {text("groupname"), text("groupId"), text("expand")},
       .scopes = {"read:jira-user"},
       .handle = get},
      {.name = "getUsersFromGroup",
       .route = "GET /rest/api/3/group/member",
       .summary = "Lists a group's members.",
       .query = {text("groupname"), text("groupId"), flag("includeInactiveUsers"), integer("startAt"),
                 integer("maxResults")},
       .scopes = {"manage:jira-configuration"},
       .handle = list_members},
      {.name = "bulkGetGroups",
       .route = "GET /rest/api/3/group/bulk",
       .summary = "Lists groups.",
       .query = {integer("startAt"), integer("maxResults"), texts("groupId"), texts("groupName"),
                 text("accessType").unsupported(), text("applicationKey").unsupported()},
       .scopes = {"read:jira-user"},
       .handle = get_many},
      {.name = "findGroups",
       .route = "GET /rest/api/3/groups/picker",
       .summary = "Finds groups by name.",
       .query = {text("query"), account, texts("exclude"), texts("excludeId"), integer("maxResults"),
                 flag("caseInsensitive"), text("userName")},
       .scopes = {"read:jira-user"},
       .gaps = "Case never matters, and `html` does not mark what matched.",
       .handle = pick},
      {.name = "addUserToGroup",
       .route = "POST /rest/api/3/group/user",
       .summary = "Adds a user to a group.",
       .query = {text("groupname"), text("groupId")},
       .body = {account.required(), text("name")},
       .scopes = {"manage:jira-configuration"},
       .handle = add_member},
      {.name = "removeUserFromGroup",
       .route = "DELETE /rest/api/3/group/user",
       .summary = "Takes a user out of a group.",
       .query = {text("groupname"), text("groupId"), account.required(), text("username")},
       .scopes = {"manage:jira-configuration"},
       .handle = remove_member},
  };
}

}  // namespace sandlot::jira
