#include "services/jira/issues/issues.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "base/text.hpp"
#include "services/common/objects.hpp"
#include "services/jira/agile/records.hpp"
#include "services/jira/fields.hpp"
#include "services/jira/hooks.hpp"
#include "services/jira/issues/parts.hpp"
#include "services/jira/permissions.hpp"
#include "services/jira/projects/projects.hpp"
#include "services/jira/properties.hpp"
#include "services/jira/records.hpp"
#include "services/jira/rich_text.hpp"
#include "services/jira/site.hpp"
#include "services/jira/users.hpp"
#include "value/strings.hpp"

namespace sandlot::jira {
namespace {

Value names_of(const World& world, const Collection& collection, const Value& ids) {
  return show_all(ids.items(), [&](const Value& id) { return find_by_id(world, collection, id)["name"]; });
}

std::string prose_of(const Value& issue) {
  std::vector<Value> texts{issue["summary"], prose_in(issue["description"], issue["description_adf"]),
                           prose_in(issue["environment"], issue["environment_adf"]), issue["labels"]};
  for (const auto& [name, value] : issue["custom_fields"].members()) {
    const Value& document = issue["custom_adf"][name.text()];
    texts.push_back(document.is_null() ? value : Value(prose_in(value, document)));
  }
  return strings_in(Value::list(std::move(texts)));
}

/// As it would be stored.
Value with_readable_fields(const World& world, const Value& issue) {
  const Value project = project_of(world, issue);
  const Value documents = Value::list({issue["description_adf"], issue["environment_adf"], issue["custom_adf"]});
  const Value whole =
      issue.with(Value::object({{"project", project["key"]},
                                {"status_category", named(statuses(world), issue["status"])["category"]},
                                {"assignee_email", email_of(world, issue["assignee_id"])},
                                {"reporter_email", email_of(world, issue["reporter_id"])},
                                {"creator_email", email_of(world, issue["creator_id"])},
                                {"parent_key", find_by_id(world, issues(), issue["parent_id"])["key"]},
                                {"components", names_of(world, components(), issue["component_ids"])},
                                {"fix_versions", names_of(world, versions(), issue["fix_version_ids"])},
                                {"versions", names_of(world, versions(), issue["version_ids"])},
                                {"sprint", open_sprint_among(world, sprint_ids_of(world, issue))["name"]},
                                {"mentions", mentions_in(world, documents)},
                                {"visible_to", project["visible_to"]},
                                {"all_text", prose_of(issue)}}));
  return compact({whole.members().begin(), whole.members().end()});
}

/// Numbers are never used again, even if their issues were deleted or moved.
Value claim_key(Transaction& tx, const Value& draft) {
  const std::string counter = "last_number/" + draft["project_id"].string();
  const std::int64_t last = tx.find(settings(), counter).integer();
  std::string key = draft["key"].string();
  for (std::int64_t number = last + 1; key.empty(); ++number) {
    key = fmt::format("{}-{}", project_of(tx.world(), draft)["key"].text(), number);
    if (!tx.find(settings(), former_key_setting(key)).is_null()) key.clear();
  }
  tx.put(settings(), counter, std::max(last, parse_decimal(key.substr(key.find('-') + 1)).value_or(0)));
  return key;
}

Value write_history(const Editor& editor, const Value& issue, const Revision& revision) {
  if (revision.items.empty()) return {};
  const Value entry = new_part(editor, changelog(), issue)
                          .with("items", Value::list(revision.items))
                          .with("historyMetadata", revision.history_metadata)
                          .with("all_text", strings_in(revision.history_metadata));
  // The metadata is the caller's own text, which is stored nowhere else.
  return put_record(editor.tx, changelog(), entry,
                    revision.history_metadata.is_null() ? Authorship::derived : Authorship::echoed);
}

/// A sub-task is in its parent's sprint.
void pass_sprint_on(Transaction& tx, const Value& before, const Value& after, Authorship authorship) {
  if (before["sprint"] == after["sprint"] || level_of(tx.world(), after) != 0) return;
  for (const Value& child : children_of(tx.world(), after)) {
    put_record(tx, issues(), child.with("sprint", after["sprint"]), std::max(authorship, Authorship::echoed));
  }
}

Value store(const Editor& editor, const Value& before, const Value& issue, const Revision& revision) {
  const Value now = format_time(editor.now);
  Value after = issue.with("updated", now);
  if (after["status_category"] != before["status_category"]) after = after.with("status_category_changed", now);
  if (after["resolution"] != before["resolution"]) {
    after = after.with("resolutiondate", only_if(!after["resolution"].is_null(), now));
  }
  after = put_record(editor.tx, issues(), after, revision.authorship);
  pass_sprint_on(editor.tx, before, after, revision.authorship);
  on_write(editor, issues(), before, after, write_history(editor, after, revision));
  return after;
}

void erase_parts(Transaction& tx, const Collection& collection, const Value& issue, Authorship authorship) {
  for (const Value& part : parts_of(tx.world(), collection, issue)) {
    if (&collection == &comments()) remove_properties(tx, "comment", part);
    if (&collection == &worklogs()) remove_properties(tx, "worklog", part);
    if (&collection == &attachments()) tx.erase(attachment_contents(), id_key(part["id"]));
    tx.erase(collection, id_key(part["id"]), authorship);
  }
}

}  // namespace

Value find_issue(const World& world, const Value& id_or_key) {
  if (!id_key(id_or_key).empty()) return find_by_id(world, issues(), id_or_key);
  Value issue = find_in_any_case(world, issues(), "key", id_or_key.text());
  if (!issue.is_null()) return issue;
  return find_by_id(world, issues(), world.find(settings(), former_key_setting(id_or_key.text())));
}

std::string former_key_setting(std::string_view key) { return "former_key/" + to_upper(key); }

bool can_see(const Viewer& viewer, const Value& issue) {
  return !issue.is_null() && can_browse(viewer.user, project_of(viewer.world, issue));
}

Value visible_issue(const Viewer& viewer, const Value& id_or_key) {
  Value issue = find_issue(viewer.world, id_or_key);
  if (!can_see(viewer, issue)) throw problem(404, "Issue does not exist or you do not have permission to see it.");
  return issue;
}

void require_permission(const Viewer& viewer, const Value& issue, std::string_view permission, int status,
                        std::string_view message) {
  if (may(viewer.user, project_of(viewer.world, issue), permission)) return;
  Refusal refusal = problem(status, message);
  refusal.code = "forbidden";
  refusal.detail = fmt::format("{} (it takes the permission {})", message, permission);
  throw refusal;
}

std::int64_t level_of(const World& world, const Value& issue) {
  return named(issue_types(world), issue["issuetype"])["hierarchyLevel"].integer();
}

std::vector<Value> children_of(const World& world, const Value& issue) {
  return owned_by(world, issues(), "parent", issue["id"]);
}

Value new_issue(const Editor& editor, const Value& project, const Value& type_name) {
  std::vector<Member> custom;
  for (const Field& field : all_fields(editor.world)) {
    if (field.is_custom() && field.slot.empty()) custom.push_back({field.name, {}});
  }
  const Value none = Value::list();
  return Value::object({{"project_id", project["id"]},
                        {"issuetype", type_name},
                        {"priority", default_priority},
                        {"reporter_id", editor.user["accountId"]},
                        {"creator_id", editor.user["accountId"]},
                        {"labels", none},
                        {"component_ids", none},
                        {"fix_version_ids", none},
                        {"version_ids", none},
                        {"sprint_ids", none},
                        {"custom_fields", Value::object(std::move(custom))},
                        {"comment_count", 0}});
}

Value add_issue(const Editor& editor, const Value& draft) {
  const Value id = next_id(editor.tx, issues().name);
  const Value issue = Value::object({{"id", id}, {"key", claim_key(editor.tx, draft)}})
                          .with(draft)
                          .with("created", format_time(editor.now))
                          .with("rank", rank_of_new_issue(editor.tx));
  Value stored = store(editor, {}, with_readable_fields(editor.world, issue), {});
  add_follower(editor, watchers(), stored, editor.user, Authorship::derived);
  return stored;
}

Value change_issue(const Editor& editor, const Value& issue, Revision revision) {
  Value before = find_by_id(editor.world, issues(), issue["id"]);
  const Value after = with_readable_fields(editor.world, issue);
  if (after == before && revision.items.empty() && !revision.is_transition) return before;
  std::ranges::move(changed_fields(editor.world, before, after), std::back_inserter(revision.items));
  return store(editor, before, after, revision);
}

Value touch_issue(const Editor& editor, const Value& issue, std::vector<Value> items) {
  const Value before = find_by_id(editor.world, issues(), issue["id"]);
  std::ranges::move(changed_fields(editor.world, before, issue), std::back_inserter(items));
  return store(editor, before, issue, {.authorship = Authorship::derived, .items = std::move(items)});
}

void refresh_issue(Transaction& tx, const Value& issue) {
  const Value after = put_record(tx, issues(), with_readable_fields(tx.world(), issue), Authorship::derived);
  pass_sprint_on(tx, issue, after, Authorship::derived);
}

void remove_issue(const Editor& editor, const Value& issue) {
  for (const Value& child : children_of(editor.world, issue)) {
    if (level_of(editor.world, child) < 0) {
      remove_issue(editor, child);
    } else {
      change_issue(editor, child.without("parent_id"), {.authorship = Authorship::echoed});
    }
  }
  for (const Value& link : links_of(editor.world, issue)) remove_link(editor, link, Authorship::echoed);
  for (const Collection* collection : {&comments(), &worklogs(), &attachments(), &remote_links()}) {
    erase_parts(editor.tx, *collection, issue, Authorship::echoed);
  }
  for (const Collection* collection : {&watchers(), &votes(), &changelog()}) {
    erase_parts(editor.tx, *collection, issue, Authorship::derived);
  }
  remove_properties(editor.tx, "issue", issue);
  editor.tx.erase(issues(), id_key(issue["id"]));
  on_write(editor, issues(), issue, {});
}

Value new_part(const Editor& editor, const Collection& collection, const Value& issue) {
  return Value::object({{"id", next_id(editor.tx, collection.name)},
                        {"issue_id", issue["id"]},
                        {"issue_key", issue["key"]},
                        {"project", issue["project"]},
                        {"author", editor.user["handle"]},
                        {"author_id", editor.user["accountId"]},
                        {"author_email", editor.user["emailAddress"]},
                        {"created", format_time(editor.now)}});
}

Value find_part(const World& world, const Collection& collection, const Value& issue, const Value& id) {
  const Value part = find_by_id(world, collection, id);
  return only_if(part["issue_id"] == issue["id"], part);
}

void check_room(std::size_t count, std::size_t limit, std::string_view what) {
  if (count >= limit) throw problem(413, fmt::format("An issue can have at most {} {}.", limit, what));
}

}  // namespace sandlot::jira
