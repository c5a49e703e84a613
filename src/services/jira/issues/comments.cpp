#include <fmt/core.h>

#include <algorithm>

#include "services/common/objects.hpp"
#include "services/jira/endpoints.hpp"
#include "services/jira/hooks.hpp"
#include "services/jira/issues/issues.hpp"
#include "services/jira/issues/parts.hpp"
#include "services/jira/issues/remarks.hpp"
#include "services/jira/permissions.hpp"
#include "services/jira/projects/projects.hpp"
#include "services/jira/properties.hpp"
#include "services/jira/records.hpp"
#include "services/jira/rich_text.hpp"
#include "services/jira/users.hpp"

namespace sandlot::jira {
namespace {

constexpr std::size_t max_comments = 5000;
constexpr std::size_t max_listed_by_id = 1000;

Value read_body(const Editor& editor, const Value& sent) {
  const bool has_wrong_form = editor.names_version && editor.version == 3 && !sent.is_null() && sent["type"] != "doc";
  if (has_wrong_form) throw field_problem("comment", "Comment body is not valid!");
  Value text = read_rich_text(editor, "comment", sent);
  if (text.is_null()) throw field_problem("comment", "Comment body can not be empty!");
  return text;
}

Value store(const Editor& editor, const Value& issue, const Value& before, const Value& comment, const Value& sent) {
  const Value text = read_body(editor, sent["body"]);
  Value stored =
      store_remark(editor, comments(), issue, comment.with("body", text["wiki"]).with("body_adf", text["adf"]), sent);
  on_write(editor, comments(), before, stored);
  return stored;
}

void count_comment(const Editor& editor, const Value& issue, int change) {
  touch_issue(editor, issue.with("comment_count", issue["comment_count"].integer() + change));
}

Reply list_all(Context& context) {
  const Value& args = context.args;
  const Viewer viewer = viewer_of(context);
  auto visible = visible_parts(viewer, comments(), visible_issue(viewer, args["issueIdOrKey"]));
  const Ordering order = ordering_of(args["orderBy"], "created");
  if (order.is_descending) std::ranges::reverse(visible);
  return Slice(args, 100, max_comments).page("comments", visible, [&](const Value& comment) {
    return show_comment(viewer, comment, args["expand"]);
  });
}

Reply list_by_ids(Context& context) {
  const Viewer viewer = viewer_of(context);
  const Value& ids = context.args["ids"];
  if (ids.size() == 0 || ids.size() > max_listed_by_id) throw problem(400, "Ask for 1 to 1000 comments at a time.");
  std::vector<Value> found;
  for (const Value& id : ids.items()) {
    const Value issue = find_issue(viewer.world, find_by_id(viewer.world, comments(), id)["issue_id"]);
    const Value comment = find_visible_part(viewer, comments(), issue, id);
    if (!comment.is_null()) found.push_back(comment);
  }
  return Slice({}, max_listed_by_id, 0).page_bean(context, found, [&](const Value& comment) {
    return show_comment(viewer, comment, context.args["expand"]);
  });
}

Reply add(Context& context) {
  const Editor editor = editor_of(context);
  const Value comment = add_comment(editor, visible_issue(editor, context.args["issueIdOrKey"]), context.args);
  return rest::reply(201, show_comment(editor, comment, context.args["expand"]));
}

Reply get(Context& context) {
  const Value& args = context.args;
  const Viewer viewer = viewer_of(context);
  const Value issue = visible_issue(viewer, args["issueIdOrKey"]);
  return show_comment(viewer, visible_remark(viewer, comments(), issue, args["id"]), args["expand"]);
}

Reply update(Context& context) {
  const Editor editor = editor_of(context);
  const Value comment = edit_comment(editor, visible_issue(editor, context.args["issueIdOrKey"]), context.args);
  return show_comment(editor, comment, context.args["expand"]);
}

Reply remove(Context& context) {
  const Editor editor = editor_of(context);
  delete_comment(editor, visible_issue(editor, context.args["issueIdOrKey"]), context.args["id"]);
  return rest::no_content();
}

}  // namespace

Value add_comment(const Editor& editor, const Value& issue, const Value& sent) {
  require_permission(
      editor, issue, "ADD_COMMENTS", 400,
      editor.user["displayName"].string() + ", you do not have the permission to comment on this issue.");
  check_room(static_cast<std::size_t>(issue["comment_count"].integer()), max_comments, "comments");
  Value comment = store(editor, issue, {}, new_part(editor, comments(), issue), sent);
  count_comment(editor, issue, 1);
  add_follower(editor, watchers(), issue, editor.user, Authorship::derived);
  return comment;
}

Value edit_comment(const Editor& editor, const Value& issue, const Value& sent) {
  const Value before = remark_to_change(editor, comments(), issue, sent["id"], "EDIT");
  Value comment = store(editor, issue, before, before, sent);
  touch_issue(editor, issue);
  return comment;
}

void delete_comment(const Editor& editor, const Value& issue, const Value& id) {
  on_write(editor, comments(), delete_remark(editor, comments(), issue, id), {});
  count_comment(editor, issue, -1);
}

Value show_comment(const Viewer& viewer, const Value& comment, const Value& expand) {
  const std::string path = fmt::format("/issue/{}/comment/{}", comment["issue_id"].text(), comment["id"].text());
  return compact(
      {{"self", viewer.url(path)},
       {"id", comment["id"]},
       {"author", show_account(viewer, comment["author_id"])},
       {"body", show_rich_text(viewer, comment["body"], comment["body_adf"])},
       {"renderedBody", expands(expand, "renderedBody") ? Value(html_of(viewer.world, comment["body_adf"])) : Value()},
       {"updateAuthor", show_account(viewer, comment["update_author_id"])},
       {"created", show_time(comment["created"])},
       {"updated", show_time(comment["updated"])},
       {"visibility", comment["visibility"]},
       {"jsdPublic", true},
       {"properties", expands(expand, "properties") ? show_properties(viewer.world, "comment", comment) : Value()}});
}

Endpoints comment_endpoints() {
  using namespace rest::input;
  const std::vector content{anything("body").about("Wiki markup, or an Atlassian document."),
                            object("visibility").about("{\"type\": \"role\" or \"group\", \"value\": NAME}"),
                            objects("properties")};
  return {
      {.name = "getComments",
       .route = "GET /rest/api/3/issue/{issueIdOrKey}/comment",
       .summary = "Lists an issue's comments.",
       .query = {integer("startAt"), integer("maxResults"), text("orderBy"), text("expand")},
       .handle = list_all},
      {.name = "getCommentsByIds",
       .route = "POST /rest/api/3/comment/list",
       .summary = "Gets comments by their ids.",
       .query = {text("expand")},
       .body = {list("ids").required()},
       .only_reads = true,
       .handle = list_by_ids},
      {.name = "addComment",
       .route = "POST /rest/api/3/issue/{issueIdOrKey}/comment",
       .summary = "Comments on an issue.",
       .query = {text("expand")},
       .body = content,
       .handle = add},
      {.name = "getComment",
       .route = "GET /rest/api/3/issue/{issueIdOrKey}/comment/{id}",
       .summary = "Gets a comment.",
       .query = {text("expand")},
       .handle = get},
      {.name = "updateComment",
       .route = "PUT /rest/api/3/issue/{issueIdOrKey}/comment/{id}",
       .summary = "Replaces a comment's text.",
       .query = {flag("notifyUsers"), flag("overrideEditableFlag").unsupported(), text("expand")},
       .body = content,
       .destroys = true,
       .handle = update},
      {.name = "deleteComment",
       .route = "DELETE /rest/api/3/issue/{issueIdOrKey}/comment/{id}",
       .summary = "Deletes a comment.",
       .handle = remove},
  };
}

}  // namespace sandlot::jira
