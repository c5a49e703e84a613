#include <fmt/core.h>

#include <algorithm>

#include "services/common/html.hpp"
#include "services/jira/audiences.hpp"
#include "services/jira/endpoints.hpp"
#include "services/jira/issues/issues.hpp"
#include "services/jira/issues/parts.hpp"
#include "services/jira/permissions.hpp"
#include "services/jira/projects/projects.hpp"
#include "services/jira/records.hpp"
#include "services/jira/site.hpp"
#include "services/jira/users.hpp"
#include "value/strings.hpp"

namespace sandlot::jira {
namespace {

/// The names of those that `groups` and `groupIds` list.
std::vector<Value> groups_in(const World& world, const Value& sent) {
  std::vector<Value> names;
  const auto add = [&](const Value& id, const Value& name) {
    const Value group = find_group(world, id, name);
    if (group.is_null())
      throw problem(400, fmt::format("The group '{}' does not exist.", (id.is_null() ? name : id).text()));
    names.push_back(group["name"]);
  };
  for (const Value& group : sent["groups"].items()) add(group["groupId"], group["name"]);
  for (const Value& id : sent["groupIds"].items()) add(id, {});
  return names;
}

bool is_in_any(const Value& user, const std::vector<Value>& groups) {
  return std::ranges::any_of(groups, [&](const Value& name) { return user["groups"].contains(name); });
}

bool is_addressed(const World& world, const Value& issue, const Value& to, const Value& user) {
  const Value& id = user["accountId"];
  return (to["reporter"].is_true() && issue["reporter_id"] == id) ||
         (to["assignee"].is_true() && issue["assignee_id"] == id) ||
         (to["watchers"].is_true() && !find_follower(world, watchers(), issue, user).is_null()) ||
         (to["voters"].is_true() && !find_follower(world, votes(), issue, user).is_null()) ||
         std::ranges::any_of(to["users"].items(), [&](const Value& each) { return each["accountId"] == id; });
}

bool has_permissions(const Value& user, const Value& project, const Value& wanted) {
  return std::ranges::all_of(wanted.items(), [&](const Value& each) {
    return std::ranges::any_of(project_permissions(), [&](const Permission& permission) {
      const std::string_view key = each["key"] == "BROWSE" ? "BROWSE_PROJECTS" : each["key"].text();
      return (key == permission.key || text_of(each["id"]) == std::to_string(permission.id)) &&
             may(user, project, permission.key);
    });
  });
}

/// Jira writes to no one who cannot see the issue, and not to the sender.
Value recipients_of(const Editor& editor, const Value& issue, const Value& args) {
  for (const Value& each : args["to"]["users"].items()) {
    if (find_user(editor.world, each["accountId"]).is_null()) throw problem(400, "Each user needs a valid accountId.");
  }
  const Value project = project_of(editor.world, issue);
  const auto addressed = groups_in(editor.world, args["to"]);
  const auto allowed = groups_in(editor.world, args["restrict"]);
  return emails_of_all(editor.world, [&](const Value& user) {
    return (is_addressed(editor.world, issue, args["to"], user) || is_in_any(user, addressed)) &&
           user["accountId"] != editor.user["accountId"] && can_browse(user, project) &&
           (allowed.empty() || is_in_any(user, allowed)) &&
           has_permissions(user, project, args["restrict"]["permissions"]);
  });
}

Reply notify(Context& context) {
  const Value& args = context.args;
  const Editor editor = editor_of(context);
  const Value issue = visible_issue(editor, args["issueIdOrKey"]);
  const Value recipients = recipients_of(editor, issue, args);
  if (recipients.size() == 0) throw problem(400, "No recipients were defined for notification.");
  const Value subject = args["subject"].is_null()
                            ? Value(fmt::format("({}) {}", issue["key"].text(), issue["summary"].text()))
                            : args["subject"];
  const Value own =
      Value::object({{"subject", subject},
                     {"textBody", args["textBody"]},
                     {"htmlBody", args["htmlBody"]},
                     {"recipients", recipients},
                     {"all_text", strings_in(Value::list({subject, args["textBody"],
                                                          html_to_text(args["htmlBody"].text()), args["htmlBody"]}))}});
  put_record(editor.tx, notifications(), new_part(editor, notifications(), issue).with(own));
  return rest::no_content();
}

}  // namespace

Endpoints notification_endpoints() {
  using namespace rest::input;
  return {
      {.name = "notify",
       .route = "POST /rest/api/3/issue/{issueIdOrKey}/notify",
       .summary = "Sends an email about an issue.",
       .body = {text("subject"), text("textBody"), text("htmlBody"),
                object("to").about("With reporter, assignee, watchers, voters, users or groups."), object("restrict")},
       .handle = notify}};
}

}  // namespace sandlot::jira
