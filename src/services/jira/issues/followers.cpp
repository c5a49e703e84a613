// Watchers and voters.

#include <fmt/core.h>

#include "services/jira/endpoints.hpp"
#include "services/jira/issues/issues.hpp"
#include "services/jira/issues/parts.hpp"
#include "services/jira/permissions.hpp"
#include "services/jira/projects/projects.hpp"
#include "services/jira/records.hpp"
#include "services/jira/users.hpp"

namespace sandlot::jira {
namespace {

Value show_followers(const Viewer& viewer, const Collection& collection, const Value& issue) {
  if (!may(viewer.user, project_of(viewer.world, issue), "VIEW_VOTERS_AND_WATCHERS")) return Value::list();
  return show_all(parts_of(viewer.world, collection, issue),
                  [&](const Value& follower) { return show_account(viewer, follower["account_id"]); });
}

void remove_follower(const Editor& editor, const Collection& collection, const Value& issue, const Value& user) {
  editor.tx.erase(collection, id_key(find_follower(editor.world, collection, issue, user)["id"]));
}

/// The user whose watching a call changes.
Value watcher_named(const Editor& editor, const Value& issue, const Value& account_id) {
  if (account_id.is_null() || account_id == editor.user["accountId"]) return editor.user;
  require_permission(editor, issue, "MANAGE_WATCHERS", 403,
                     "You are not allowed to manage the watchers of this issue.");
  Value user = find_user(editor.world, account_id);
  if (user.is_null()) throw problem(404, fmt::format("The user \"{}\" does not exist.", account_id.text()));
  return user;
}

Reply list_watchers(Context& context) {
  const Viewer viewer = viewer_of(context);
  const Value issue = visible_issue(viewer, context.args["issueIdOrKey"]);
  return show_watches(viewer, issue).with("watchers", show_followers(viewer, watchers(), issue));
}

Reply add_watcher(Context& context) {
  const Editor editor = editor_of(context);
  const Value issue = visible_issue(editor, context.args["issueIdOrKey"]);
  const Value user = watcher_named(editor, issue, context.args["accountId"]);
  if (!can_browse(user, project_of(editor.world, issue))) {
    throw problem(401, fmt::format("The user \"{}\" does not have permission to view this issue. This user will not be "
                                   "added to the watch list.",
                                   user["displayName"].text()));
  }
  add_follower(editor, watchers(), issue, user);
  return rest::no_content();
}

/// The body is a bare string, and a map that holds the id is a common mistake.
void read_account_id(const WireRequest& request, Call& call) {
  if (request.kind == WireRequest::Body::none) return;
  if (request.kind != WireRequest::Body::json) throw Refusal(rest::code::wrong_media_type, request.media_type);
  if (!request.body_error.empty() || (!request.body.is_string() && !request.body.is_null())) {
    throw problem(400, "The body must be an account id, as a JSON string.");
  }
  call.args = call.args.with("accountId", request.body);
}

Reply remove_watcher(Context& context) {
  const Editor editor = editor_of(context);
  const Value issue = visible_issue(editor, context.args["issueIdOrKey"]);
  refuse_usernames(context.args);
  if (context.args["accountId"].is_null()) throw problem(400, "The 'accountId' query parameter is required.");
  remove_follower(editor, watchers(), issue, watcher_named(editor, issue, context.args["accountId"]));
  return rest::no_content();
}

Reply list_votes(Context& context) {
  const Viewer viewer = viewer_of(context);
  const Value issue = visible_issue(viewer, context.args["issueIdOrKey"]);
  return show_votes(viewer, issue).with("voters", show_followers(viewer, votes(), issue));
}

Reply add_vote(Context& context) {
  const Editor editor = editor_of(context);
  const Value issue = visible_issue(editor, context.args["issueIdOrKey"]);
  if (issue["reporter_id"] == editor.user["accountId"])
    throw problem(404, "You cannot vote for an issue you have reported.");
  if (!issue["resolution"].is_null()) throw problem(404, "You cannot vote or change your vote on resolved issues.");
  add_follower(editor, votes(), issue, editor.user);
  return rest::no_content();
}

Reply remove_vote(Context& context) {
  const Editor editor = editor_of(context);
  const Value issue = visible_issue(editor, context.args["issueIdOrKey"]);
  if (find_follower(editor.world, votes(), issue, editor.user).is_null()) {
    throw problem(404, "Cannot remove a vote for an issue that the user has not already voted for.");
  }
  remove_follower(editor, votes(), issue, editor.user);
  return rest::no_content();
}

}  // namespace

Value find_follower(const World& world, const Collection& collection, const Value& issue, const Value& user) {
  return find_in_any_case(world, collection, "account", key_in(issue["id"]) + user["accountId"].string());
}

void add_follower(const Editor& editor, const Collection& collection, const Value& issue, const Value& user,
                  Authorship authorship) {
  if (!find_follower(editor.world, collection, issue, user).is_null()) return;
  const Value own = Value::object({{"account_id", user["accountId"]}, {"email", user["emailAddress"]}});
  put_record(editor.tx, collection, new_part(editor, collection, issue).with(own), authorship);
}

Value show_watches(const Viewer& viewer, const Value& issue) {
  return Value::object({{"self", viewer.url(fmt::format("/issue/{}/watchers", issue["key"].text()))},
                        {"watchCount", parts_of(viewer.world, watchers(), issue).size()},
                        {"isWatching", !find_follower(viewer.world, watchers(), issue, viewer.user).is_null()}});
}

Value show_votes(const Viewer& viewer, const Value& issue) {
  return Value::object({{"self", viewer.url(fmt::format("/issue/{}/votes", issue["key"].text()))},
                        {"votes", parts_of(viewer.world, votes(), issue).size()},
                        {"hasVoted", !find_follower(viewer.world, votes(), issue, viewer.user).is_null()}});
}

Endpoints follower_endpoints() {
  using namespace rest::input;
  return {
      {.name = "getIssueWatchers",
       .route = "GET /rest/api/3/issue/{issueIdOrKey}/watchers",
       .summary = "Lists an issue's watchers.",
       .handle = list_watchers},
      {.name = "addWatcher",
       .route = "POST /rest/api/3/issue/{issueIdOrKey}/watchers",
       .summary = "Makes a user, or else the caller, watch an issue.",
       .body = {text("accountId").identifies("user")},
       .read_body = read_account_id,
       .handle = add_watcher},
      {.name = "removeWatcher",
       .route = "DELETE /rest/api/3/issue/{issueIdOrKey}/watchers",
       .summary = "Stops a user watching an issue.",
       .query = {text("accountId").identifies("user"), text("username")},
       .handle = remove_watcher},
      {.name = "getVotes",
       .route = "GET /rest/api/3/issue/{issueIdOrKey}/votes",
       .summary = "Lists the votes for an issue.",
       .handle = list_votes},
      {.name = "addVote",
       .route = "POST /rest/api/3/issue/{issueIdOrKey}/votes",
       .summary = "Votes for an issue.",
       .handle = add_vote},
      {.name = "removeVote",
       .route = "DELETE /rest/api/3/issue/{issueIdOrKey}/votes",
       .summary = "Takes back the caller's vote.",
       .handle = remove_vote},
  };
}

}  // namespace sandlot::jira
