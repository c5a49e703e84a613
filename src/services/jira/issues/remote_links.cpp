#include <fmt/core.h>

#include <algorithm>

#include "base/utf8.hpp"
#include "services/common/objects.hpp"
#include "services/jira/endpoints.hpp"
#include "services/jira/issues/issues.hpp"
#include "services/jira/issues/parts.hpp"
#include "services/jira/records.hpp"
#include "services/jira/site.hpp"
#include "value/strings.hpp"

namespace sandlot::jira {
namespace {

constexpr std::size_t max_remote_links = 2000;
constexpr std::size_t max_length = 255;

Value linkable_issue(const Viewer& viewer, const Value& args) {
  Value issue = visible_issue(viewer, args["issueIdOrKey"]);
  require_permission(viewer, issue, "LINK_ISSUES", 403,
                     fmt::format("No Link Issue Permission for issue '{}'", issue["key"].text()));
  return issue;
}

Value with_global_id(const World& world, const Value& issue, const Value& global_id) {
  for (const Value& link : parts_of(world, remote_links(), issue)) {
    if (!global_id.text().empty() && link["globalId"] == global_id) return link;
  }
  return {};
}

/// The one that the call names by `linkId`, or else by `globalId`.
Value named_link(const World& world, const Value& issue, const Value& args) {
  const bool is_by_id = !args["linkId"].is_null();
  Value link = is_by_id ? find_part(world, remote_links(), issue, args["linkId"])
                        : with_global_id(world, issue, args["globalId"]);
  if (!link.is_null()) return link;
  const char* name = is_by_id ? "linkId" : "globalId";
  throw problem(404, fmt::format("Remote issue link with {} '{}' does not exist.", name, args[name].text()));
}

void check(const Value& sent) {
  const Value& object = sent["object"];
  std::vector<Member> errors;
  if (object["title"].text().empty()) errors.push_back({"title", "'title' is required."});
  if (utf8::length(object["title"].text()) > max_length) errors.push_back({"title", "'title' is too long."});
  if (utf8::length(sent["globalId"].text()) > max_length) errors.push_back({"globalId", "'globalId' is too long."});
  const std::string_view url = object["url"].text();
  if (url.find(':') == std::string_view::npos || url.find_first_of(" \r\n") != std::string_view::npos) {
    errors.push_back(
        {"url", url.empty() ? "'url' is required." : "Invalid 'url'. Make sure you include the full URL."});
  }
  if (!errors.empty()) throw field_problems(Value::object(std::move(errors)));
}

void note_in_changelog(const Editor& editor, const Value& issue, const Value& before, const Value& after) {
  const auto text = [](const Value& link) {
    return only_if(!link.is_null(), fmt::format("This issue links to \"{} (Web Link)\"", link["title"].text()));
  };
  touch_issue(editor, issue, {change_item("RemoteIssueLink", before["id"], text(before), after["id"], text(after))});
}

/// What is not sent is emptied.
Value store(const Editor& editor, const Value& issue, const Value& before, const Value& sent) {
  check(sent);
  const Value content = Value::object({{"globalId", sent["globalId"]},
                                       {"application", sent["application"]},
                                       {"relationship", sent["relationship"]},
                                       {"object", sent["object"]}});
  const Value readable = Value::object({{"url", sent["object"]["url"]},
                                        {"title", sent["object"]["title"]},
                                        {"visible_to", issue["visible_to"]},
                                        {"all_text", strings_in(Value::list({sent["globalId"], sent["application"],
                                                                             sent["relationship"], sent["object"]}))}});
  const Value base = before.is_null() ? new_part(editor, remote_links(), issue) : before;
  Value link = put_record(editor.tx, remote_links(), base.with(content).with(readable));
  if (link != before) note_in_changelog(editor, issue, before, link);
  return link;
}

Value show_reference(const Viewer& viewer, const Value& link) {
  const std::string path = fmt::format("/issue/{}/remotelink/{}", link["issue_key"].text(), link["id"].text());
  return Value::object({{"id", id_number(link["id"])}, {"self", viewer.url(path)}});
}

Value show(const Viewer& viewer, const Value& link) {
  const Value empty = Value::object();
  const Value defaults = Value::object({{"icon", empty}, {"status", Value::object({{"icon", empty}})}});
  return show_reference(viewer, link)
      .with(compact({{"globalId", link["globalId"]},
                     {"application", empty.with(link["application"])},
                     {"relationship", link["relationship"]},
                     {"object", defaults.with(link["object"])}}));
}

Reply get(Context& context) {
  const Value& args = context.args;
  const Viewer viewer = viewer_of(context);
  const Value issue = visible_issue(viewer, args["issueIdOrKey"]);
  if (!args["linkId"].is_null() || !args["globalId"].is_null())
    return show(viewer, named_link(viewer.world, issue, args));
  return show_all(parts_of(viewer.world, remote_links(), issue), [&](const Value& link) { return show(viewer, link); });
}

Reply create_or_update(Context& context) {
  const Editor editor = editor_of(context);
  const Value issue = linkable_issue(editor, context.args);
  const Value before = with_global_id(editor.world, issue, context.args["globalId"]);
  if (before.is_null())
    check_room(parts_of(editor.world, remote_links(), issue).size(), max_remote_links, "remote links");
  return rest::reply(before.is_null() ? 201 : 200, show_reference(editor, store(editor, issue, before, context.args)));
}

Reply update(Context& context) {
  const Editor editor = editor_of(context);
  const Value issue = linkable_issue(editor, context.args);
  const Value link = named_link(editor.world, issue, context.args);
  const Value holder = with_global_id(editor.world, issue, context.args["globalId"]);
  if (!holder.is_null() && holder["id"] != link["id"])
    throw field_problem("globalId", "Another link has this globalId.");
  store(editor, issue, link, context.args);
  return rest::no_content();
}

Reply remove(Context& context) {
  const Editor editor = editor_of(context);
  const Value issue = linkable_issue(editor, context.args);
  const Value link = named_link(editor.world, issue, context.args);
  editor.tx.erase(remote_links(), id_key(link["id"]));
  note_in_changelog(editor, issue, link, {});
  return rest::no_content();
}

}  // namespace

Endpoints remote_link_endpoints() {
  using namespace rest::input;
  const std::vector content{object("object").required().about("With a url and a title."), text("globalId"),
                            text("relationship"), object("application")};
  return {
      {.name = "getRemoteIssueLinks",
       .route = "GET /rest/api/3/issue/{issueIdOrKey}/remotelink",
       .summary = "Lists an issue's links to other systems, or gets the one with a globalId.",
       .query = {text("globalId")},
       .handle = get},
      {.name = "createOrUpdateRemoteIssueLink",
       .route = "POST /rest/api/3/issue/{issueIdOrKey}/remotelink",
       .summary = "Links an issue to a web page, or replaces the link that has this globalId.",
       .body = content,
       .handle = create_or_update},
      {.name = "deleteRemoteIssueLinkByGlobalId",
       .route = "DELETE /rest/api/3/issue/{issueIdOrKey}/remotelink",
       .summary = "Deletes the remote link with a globalId.",
       .query = {text("globalId").required()},
       .handle = remove},
      {.name = "getRemoteIssueLinkById",
       .route = "GET /rest/api/3/issue/{issueIdOrKey}/remotelink/{linkId}",
       .summary = "Gets a remote link.",
       .handle = get},
      {.name = "updateRemoteIssueLink",
       .route = "PUT /rest/api/3/issue/{issueIdOrKey}/remotelink/{linkId}",
       .summary = "Replaces a remote link.",
       .body = content,
       .destroys = true,
       .handle = update},
      {.name = "deleteRemoteIssueLinkById",
       .route = "DELETE /rest/api/3/issue/{issueIdOrKey}/remotelink/{linkId}",
       .summary = "Deletes a remote link.",
       .handle = remove},
  };
}

}  // namespace sandlot::jira
