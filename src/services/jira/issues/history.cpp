#include <fmt/core.h>

#include <algorithm>
#include <set>

#include "base/text.hpp"
#include "services/common/objects.hpp"
#include "services/common/paging.hpp"
#include "services/jira/endpoints.hpp"
#include "services/jira/fields.hpp"
#include "services/jira/hooks.hpp"
#include "services/jira/issues/issues.hpp"
#include "services/jira/records.hpp"
#include "services/jira/site.hpp"
#include "services/jira/users.hpp"

namespace sandlot::jira {
namespace {

using Kind = Field::Kind;

/// A value as a changelog has it.
struct Told {
  Value id;
  Value text;
};

Told of_entry(const Value& list, const Value& name) { return {named(list, name)["id"], name}; }

Told tell_one(const World& world, const Field& field, const Value& value) {
  if (value.is_null()) return {};
  switch (field.kind) {
    case Kind::user:
    case Kind::users:
      return {value, find_user(world, value)["displayName"]};
    case Kind::issue_type:
      return of_entry(issue_types(world), value);
    case Kind::status:
      return of_entry(statuses(world), value);
    case Kind::priority:
      return of_entry(priorities(), value);
    case Kind::resolution:
      return of_entry(resolutions(), value);
    case Kind::option:
    case Kind::options:
      return of_entry(field.definition["options"], value);
    case Kind::components:
      return {value, find_by_id(world, components(), value)["name"]};
    case Kind::versions:
      return {value, find_by_id(world, versions(), value)["name"]};
    case Kind::parent:
      return {value, find_by_id(world, issues(), value)["key"]};
    case Kind::sprints:
      return {text_of(value), show_sprint_of_issue(world, value)["name"]};
    case Kind::date:
      return {value, value.string() + " 00:00:00.0"};
    default:
      return {only_if(field.kind == Kind::number && !field.is_custom(), text_of(value)), text_of(value)};
  }
}

Told tell(const World& world, const Field& field, const Value& value) {
  if (!field.is_list()) return tell_one(world, field, value);
  std::vector<std::string> ids;
  std::vector<std::string> texts;
  for (const Value& item : value.items()) {
    const Told told = tell_one(world, field, item);
    ids.push_back(told.id.string());
    texts.push_back(told.text.string());
  }
  if (field.kind == Kind::labels) return {{}, join(texts, " ")};
  return {join(ids, ", "), join(texts, ", ")};
}

Value name_in_changelog(const Field& field) {
  if (field.is_custom()) return field.name;
  if (field.id == "components") return "Component";
  if (field.id == "fixVersions") return "Fix Version";
  if (field.id == "versions") return "Version";
  return field.id == "parent" ? "IssueParentAssociation" : field.id;
}

Value item_of(const Field& field, const Told& from, const Told& to) {
  return change_item(name_in_changelog(field).text(), from.id, from.text, to.id, to.text)
      .with("fieldtype", field.is_custom() ? "custom" : "jira")
      .with("fieldId", field.id);
}

void add_items(std::vector<Value>& items, const World& world, const Field& field, const Value& from, const Value& to) {
  if (field.kind == Kind::rank) {
    items.push_back(item_of(field, {"", ""}, {"", to.text() < from.text() ? "Ranked higher" : "Ranked lower"}));
  } else if (field.kind == Kind::components || field.kind == Kind::versions) {
    for (const Value& id : to.items()) {
      if (!from.contains(id)) items.push_back(item_of(field, {}, tell_one(world, field, id)));
    }
    for (const Value& id : from.items()) {
      if (!to.contains(id)) items.push_back(item_of(field, tell_one(world, field, id), {}));
    }
  } else {
    items.push_back(item_of(field, tell(world, field, from), tell(world, field, to)));
  }
}

Reply list_all(Context& context) {
  const Viewer viewer = viewer_of(context);
  const Value issue = visible_issue(viewer, context.args["issueIdOrKey"]);
  return Slice(context.args, 100, 100)
      .page_bean(context, parts_of(viewer.world, changelog(), issue),
                 [&](const Value& entry) { return show_history(viewer, entry); });
}

Reply list_by_ids(Context& context) {
  const Viewer viewer = viewer_of(context);
  auto entries = parts_of(viewer.world, changelog(), visible_issue(viewer, context.args["issueIdOrKey"]));
  std::erase_if(entries,
                [&](const Value& each) { return !context.args["changelogIds"].contains(id_number(each["id"])); });
  return Slice({}, std::ssize(entries), 0).page("histories", entries, [&](const Value& entry) {
    return show_history(viewer, entry);
  });
}

/// The entries of these issues, oldest first, with only the items of the fields that are asked for.
std::vector<Value> entries_asked_for(const Viewer& viewer, const Value& args) {
  const Value& fields = args["fieldIds"];
  std::set<std::string> seen;
  std::vector<Value> entries;
  for (const Value& name : args["issueIdsOrKeys"].items()) {
    const Value issue = find_issue(viewer.world, name);
    if (!can_see(viewer, issue) || !seen.insert(issue["id"].string()).second) continue;
    for (const Value& entry : parts_of(viewer.world, changelog(), issue)) {
      std::vector<Value> items;
      std::ranges::copy_if(entry["items"].items(), std::back_inserter(items),
                           [&](const Value& item) { return fields.size() == 0 || fields.contains(item["fieldId"]); });
      if (!items.empty()) entries.push_back(entry.with("items", Value::list(std::move(items))));
    }
  }
  std::ranges::sort(entries, {}, [](const Value& entry) { return id_key(entry["id"]); });
  return entries;
}

Reply fetch(Context& context) {
  const Value& args = context.args;
  const Viewer viewer = viewer_of(context);
  if (args["issueIdsOrKeys"].size() == 0 || args["issueIdsOrKeys"].size() > 1000 || args["fieldIds"].size() > 10) {
    throw problem(400, "Ask for 1 to 1000 issues, and for at most 10 fields.");
  }
  const Value& token = args["nextPageToken"];
  const auto from = token.is_null() ? std::optional<std::string>("") : decode_cursor("changelog", token.text());
  if (!from) throw problem(400, "The provided next page token is invalid or expired.");
  std::int64_t room = std::max<std::int64_t>(Slice(args, 1000, 10000).size, 1);
  Value by_issue = Value::object();
  Value next;
  for (const Value& entry : entries_asked_for(viewer, args)) {
    if (id_key(entry["id"]) < *from) continue;
    if (room-- == 0) {
      next = encode_cursor("changelog", id_key(entry["id"]));
      break;
    }
    const std::string_view issue = entry["issue_id"].text();
    by_issue = by_issue.with(issue, by_issue[issue].appended(show_history(viewer, entry)));
  }
  std::vector<Value> logs;
  for (const auto& [id, histories] : by_issue.members()) {
    logs.push_back(Value::object({{"issueId", id}, {"changeHistories", histories}}));
  }
  return compact({{"issueChangeLogs", Value::list(std::move(logs))}, {"nextPageToken", next}});
}

}  // namespace

Value change_item(std::string_view field, const Value& from, const Value& from_text, const Value& to,
                  const Value& to_text) {
  return Value::object({{"field", field},
                        {"fieldtype", "jira"},
                        {"from", from},
                        {"fromString", from_text},
                        {"to", to},
                        {"toString", to_text}});
}

std::vector<Value> changed_fields(const World& world, const Value& before, const Value& after) {
  std::vector<Value> items;
  for (const Field& field : all_fields(world)) {
    const Value from = value_of(before, field);
    const Value to = value_of(after, field);
    const bool is_stamp = field.kind == Kind::datetime && !field.is_custom();
    if (from != to && !is_stamp) add_items(items, world, field, from, to);
  }
  return items;
}

Value show_history(const Viewer& viewer, const Value& entry) {
  return compact({{"id", entry["id"]},
                  {"author", show_account(viewer, entry["author_id"])},
                  {"created", show_time(entry["created"])},
                  {"items", entry["items"]},
                  {"historyMetadata", entry["historyMetadata"]}});
}

Endpoints changelog_endpoints() {
  using namespace rest::input;
  return {
      {.name = "getChangeLogs",
       .route = "GET /rest/api/3/issue/{issueIdOrKey}/changelog",
       .summary = "Lists the changes to an issue, oldest first.",
       .query = {integer("startAt"), integer("maxResults")},
       .handle = list_all},
      {.name = "getChangeLogsByIds",
       .route = "POST /rest/api/3/issue/{issueIdOrKey}/changelog/list",
       .summary = "Gets some of the changes to an issue.",
       .body = {integers("changelogIds").required()},
       .only_reads = true,
       .handle = list_by_ids},
      {.name = "getBulkChangelogs",
       .route = "POST /rest/api/3/changelog/bulkfetch",
       .summary = "Lists the changes to several issues.",
       .body = {texts("issueIdsOrKeys").required(), texts("fieldIds"), integer("maxResults"), text("nextPageToken")},
       .only_reads = true,
       .handle = fetch},
  };
}

}  // namespace sandlot::jira
