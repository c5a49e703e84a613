#include <fmt/core.h>

#include <algorithm>

#include "services/jira/endpoints.hpp"
#include "services/jira/hooks.hpp"
#include "services/jira/issues/issues.hpp"
#include "services/jira/issues/parts.hpp"
#include "services/jira/issues/render.hpp"
#include "services/jira/records.hpp"
#include "services/jira/site.hpp"

namespace sandlot::jira {
namespace {

constexpr std::size_t max_links = 2000;

Value end_named(const Viewer& viewer, const Value& reference) {
  return visible_issue(viewer, reference[reference["id"].is_null() ? "key" : "id"]);
}

void require_linking(const Viewer& viewer, const Value& issue) {
  require_permission(viewer, issue, "LINK_ISSUES", 401,
                     fmt::format("No Link Issue Permission for issue '{}'", issue["key"].text()));
}

/// Tells both issues' changelogs that a link came or went.
void note_in_changelogs(const Editor& editor, const Value& link, bool is_new) {
  const Value type = named(link_types(), link["type"]);
  const auto note = [&](const Value& id, const Value& phrase, const Value& other) {
    const Value text = fmt::format("This issue {} {}", phrase.text(), other.text());
    touch_issue(editor, find_issue(editor.world, id),
                {is_new ? change_item("Link", {}, {}, other, text) : change_item("Link", other, text, {}, {})});
  };
  note(link["inward_id"], type["outward"], link["outward_key"]);
  note(link["outward_id"], type["inward"], link["inward_key"]);
}

Value show_link(const Viewer& viewer, const Value& link) {
  return Value::object({{"id", link["id"]},
                        {"self", viewer.url("/issueLink/" + link["id"].string())},
                        {"type", show_link_type(viewer, named(link_types(), link["type"]))}});
}

Value visible_link(const Viewer& viewer, const Value& id) {
  Value link = find_by_id(viewer.world, issue_links(), id);
  if (!can_see(viewer, find_issue(viewer.world, link["inward_id"])) ||
      !can_see(viewer, find_issue(viewer.world, link["outward_id"]))) {
    throw problem(404, fmt::format("No issue link with id '{}' exists.", id.text()));
  }
  return link;
}

Reply create(Context& context) {
  const Editor editor = editor_of(context);
  const Value link = add_link(editor, context.args);
  Reply reply = rest::no_content(201);
  reply.headers.emplace_back("Location", editor.url("/issueLink/" + link["id"].string()));
  return reply;
}

Reply get(Context& context) {
  const Viewer viewer = viewer_of(context);
  const Value link = visible_link(viewer, context.args["linkId"]);
  return show_link(viewer, link)
      .with("inwardIssue", show_issue_briefly(viewer, find_issue(viewer.world, link["inward_id"])))
      .with("outwardIssue", show_issue_briefly(viewer, find_issue(viewer.world, link["outward_id"])));
}

Reply remove(Context& context) {
  const Editor editor = editor_of(context);
  const Value link = visible_link(editor, context.args["linkId"]);
  require_linking(editor, find_issue(editor.world, link["inward_id"]));
  remove_link(editor, link);
  return rest::no_content();
}

Reply list_types(Context& context) {
  const Viewer viewer = viewer_of(context);
  const auto show = [&](const Value& type) { return show_link_type(viewer, type); };
  return Value::object({{"issueLinkTypes", show_all(link_types().items(), show)}});
}

Reply get_type(Context& context) {
  const std::string_view id = context.args["issueLinkTypeId"].text();
  const Value type = entry_with(link_types(), "id", id);
  if (type.is_null()) throw problem(404, fmt::format("No issue link type with id '{}' found.", id));
  return show_link_type(viewer_of(context), type);
}

}  // namespace

Value add_link(const Editor& editor, const Value& sent) {
  const char* by = sent["type"]["id"].is_null() ? "name" : "id";
  const Value type = entry_with(link_types(), by, text_of(sent["type"][by]));
  if (type.is_null()) {
    throw problem(404, fmt::format("No issue link type with {} '{}' found.", by, text_of(sent["type"][by])));
  }
  const Value from = end_named(editor, sent["inwardIssue"]);
  const Value to = end_named(editor, sent["outwardIssue"]);
  require_linking(editor, from);
  if (from["id"] == to["id"]) throw problem(400, "You cannot link an issue to itself.");
  const auto existing = links_of(editor.world, from);
  const auto same = std::ranges::find_if(
      existing, [&](const Value& link) { return link["outward_id"] == to["id"] && link["type"] == type["name"]; });
  Value link = same != existing.end() ? *same : Value();
  if (link.is_null()) {
    check_room(std::max(existing.size(), links_of(editor.world, to).size()), max_links, "links");
    const std::string reads = fmt::format("{} {} {}", from["key"].text(), type["outward"].text(), to["key"].text());
    link = put_record(editor.tx, issue_links(),
                      Value::object({{"id", next_id(editor.tx, issue_links().name)},
                                     {"type", type["name"]},
                                     {"inward_id", from["id"]},
                                     {"inward_key", from["key"]},
                                     {"outward_id", to["id"]},
                                     {"outward_key", to["key"]},
                                     {"reads", reads}}));
    on_write(editor, issue_links(), {}, link);
    note_in_changelogs(editor, link, true);
  }
  if (!sent["comment"].is_null()) add_comment(editor, find_issue(editor.world, from["id"]), sent["comment"]);
  return link;
}

void remove_link(const Editor& editor, const Value& link, Authorship authorship) {
  editor.tx.erase(issue_links(), id_key(link["id"]), authorship);
  on_write(editor, issue_links(), link, {});
  note_in_changelogs(editor, link, false);
}

std::vector<Value> links_of(const World& world, const Value& issue) {
  auto links = owned_by(world, issue_links(), "inward", issue["id"]);
  std::ranges::move(owned_by(world, issue_links(), "outward", issue["id"]), std::back_inserter(links));
  return links;
}

Value show_links(const Viewer& viewer, const Value& issue) {
  std::vector<Value> shown;
  for (const Value& link : links_of(viewer.world, issue)) {
    const bool leads_out = link["inward_id"] == issue["id"];
    const Value other = find_issue(viewer.world, link[leads_out ? "outward_id" : "inward_id"]);
    if (!can_see(viewer, other)) continue;
    shown.push_back(
        show_link(viewer, link).with(leads_out ? "outwardIssue" : "inwardIssue", show_issue_briefly(viewer, other)));
  }
  return Value::list(std::move(shown));
}

Endpoints link_endpoints() {
  using namespace rest::input;
  return {
      {.name = "linkIssues",
       .route = "POST /rest/api/3/issueLink",
       .summary = "Links two issues. With the type Blocks, the inwardIssue blocks the outwardIssue.",
       .body = {object("type").required().about("As in {\"name\": \"Blocks\"}."),
                object("inwardIssue").required().about("As in {\"key\": \"ENG-1\"}."),
                object("outwardIssue").required(), object("comment")},
       .handle = create},
      {.name = "getIssueLink", .route = "GET /rest/api/3/issueLink/{linkId}", .summary = "Gets a link.", .handle = get},
      {.name = "deleteIssueLink",
       .route = "DELETE /rest/api/3/issueLink/{linkId}",
       .summary = "Deletes a link.",
       .handle = remove},
      {.name = "getIssueLinkTypes",
       .route = "GET /rest/api/3/issueLinkType",
       .summary = "Lists the types of link.",
       .handle = list_types},
      {.name = "getIssueLinkType",
       .route = "GET /rest/api/3/issueLinkType/{issueLinkTypeId}",
       .summary = "Gets a type of link.",
       .handle = get_type},
  };
}

}  // namespace sandlot::jira
