#include "services/jira/records.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <initializer_list>

#include "base/text.hpp"
#include "services/common/lookup.hpp"
#include "services/common/objects.hpp"
#include "services/common/paging.hpp"
#include "services/jira/texts.hpp"
#include "value/json.hpp"
#include "world/view.hpp"

namespace sandlot::jira {
namespace {

using expr::Shape;
using Fields = std::vector<expr::Field>;

constexpr std::int64_t first_id = 10000;
constexpr std::size_t id_digits = 10;

/// The shapes that several collections have.
struct Shapes {
  Shape text = Shape::string();
  Shape texts = Shape::list(text);
  Shape time = Shape::timestamp();
  Shape flag = Shape::boolean();
  Shape count = Shape::integer();
  Shape account = Shape::string("Jira account id");
  Shape email = Shape::string(vocabulary::email);
  Shape emails = Shape::list(email);
  Shape handle = Shape::string(vocabulary::actor);
  Shape project = Shape::string("Jira project key");
  Shape status = Shape::string("Jira status");
  Shape type = Shape::string("Jira issue type");
  Shape visibility = Shape::record("visibility", declare({{text, "type value identifier"}}));
};

const Shapes& shapes() {
  static const Shapes all;
  return all;
}

Index by_member(const char* name, const char* member) {
  return {name, [member](const Value& record) { return to_lower(record[member].text()); }};
}

Index by_owner(const char* name, const char* member) {
  return {name, [member](const Value& record) {
            return record[member].is_null() ? "" : key_in(record[member], record["id"]);
          }};
}

std::string by_project_and_rank(const Value& issue) { return key_in(issue["project_id"]) + issue["rank"].string(); }

std::string by_open_sprint(const Value& issue) {
  return issue["sprint"].is_null() ? "" : fmt::format("{}\n{}", issue["sprint"].text(), id_key(issue["id"]));
}

Collection part(const char* name, std::initializer_list<Run> runs, const char* headline) {
  const Shapes& s = shapes();
  const Fields common = declare({{s.text, "id issue_id issue_key"},
                                 {s.project, "project"},
                                 {s.handle, "author"},
                                 {s.account, "author_id"},
                                 {s.email, "author_email"},
                                 {s.time, "created"}});
  return {.name = name,
          .fields = declare(runs, common),
          .indexes = {by_owner("issue", "issue_id")},
          .headline = {"issue_key", headline}};
}

Collection followers(const char* name) {
  Collection collection = part(name, {{shapes().account, "account_id"}, {shapes().email, "email"}}, "email");
  collection.indexes.push_back(
      {"account", [](const Value& each) { return key_in(each["issue_id"]) + to_lower(each["account_id"].text()); }});
  return collection;
}

Fields issue_fields() {
  const Shapes& s = shapes();
  return declare({{s.text, "id key project_id summary description environment all_text duedate parent_id parent_key"},
                  {s.project, "project"},
                  {s.type, "issuetype"},
                  {s.status, "status"},
                  {Shape::string("Jira status category"), "status_category"},
                  {Shape::string("Jira priority"), "priority"},
                  {Shape::string("Jira resolution"), "resolution"},
                  {s.account, "assignee_id reporter_id creator_id"},
                  {s.email, "assignee_email reporter_email creator_email"},
                  {s.emails, "mentions visible_to"},
                  {s.texts, "labels components fix_versions versions component_ids fix_version_ids version_ids"},
                  {s.time, "created updated resolutiondate status_category_changed"},
                  {s.count, "original_estimate remaining_estimate time_spent comment_count"},
                  {Shape::map({}), "custom_fields custom_adf"},
                  {{}, "description_adf environment_adf"},
                  {Shape::list({}), "sprint_ids"},
                  {s.text, "rank sprint"}});
}

}  // namespace

Fields declare(std::initializer_list<Run> runs, Fields fields) {
  for (const Run& run : runs) {
    for (const std::string_view name : split(run.names, ' ')) fields.push_back({std::string(name), run.shape});
  }
  return fields;
}

const Collection& users() {
  const Shapes& s = shapes();
  static const Collection collection{.name = "jira.users",
                                     .fields = declare({{s.account, "accountId"},
                                                        {s.handle, "handle"},
                                                        {s.text, "displayName timeZone"},
                                                        {s.email, "emailAddress"},
                                                        {s.flag, "active hides_email"},
                                                        {s.texts, "groups"}}),
                                     .indexes = {by_member("handle", "handle"), by_member("email", "emailAddress")},
                                     .headline = {"displayName"}};
  return collection;
}

const Collection& groups() {
  static const Collection collection{
      .name = "jira.groups", .fields = declare({{shapes().text, "groupId name"}}), .headline = {"name"}};
  return collection;
}

const Collection& projects() {
  const Shapes& s = shapes();
  static const Collection collection{
      .name = "jira.projects",
      .fields = declare({{s.text, "id name description url projectTypeKey assigneeType workflow all_text"},
                         {s.project, "key"},
                         {s.account, "lead_id"},
                         {s.email, "lead_email"},
                         {s.emails, "visible_to"},
                         {s.flag, "isPrivate"},
                         {Shape::list(s.type), "issue_types"},
                         {s.texts, "hidden_fields"},
                         {Shape::map(s.texts), "roles permissions required_fields"}}),
      .indexes = {by_member("key", "key")},
      .headline = {"key", "name"}};
  return collection;
}

const Collection& components() {
  const Shapes& s = shapes();
  static const Collection collection{
      .name = "jira.components",
      .fields = declare({{s.text, "id project_id name description assigneeType all_text"},
                         {s.project, "project"},
                         {s.account, "lead_id"},
                         {s.email, "lead_email"}}),
      .indexes = {by_owner("project", "project_id")},
      .headline = {"project", "name"}};
  return collection;
}

const Collection& versions() {
  const Shapes& s = shapes();
  static const Collection collection{
      .name = "jira.versions",
      .fields = declare({{s.text, "id project_id name description startDate releaseDate all_text"},
                         {s.project, "project"},
                         {s.flag, "released archived"}}),
      .indexes = {by_owner("project", "project_id")},
      .headline = {"project", "name"}};
  return collection;
}

const Collection& issues() {
  static const Collection collection{.name = "jira.issues",
                                     .fields = issue_fields(),
                                     .indexes = {by_member("key", "key"),
                                                 by_owner("project", "project_id"),
                                                 by_owner("parent", "parent_id"),
                                                 by_member("rank", "rank"),
                                                 {"project_rank", by_project_and_rank},
                                                 {"open_sprint", by_open_sprint},
                                                 {"key_order", key_order}},
                                     .headline = {"key", "summary"}};
  return collection;
}

const Collection& issue_links() {
  static const Collection collection{
      .name = "jira.issue_links",
      .fields = declare({{shapes().text, "id inward_id inward_key outward_id outward_key reads"},
                         {Shape::string("Jira link type"), "type"}}),
      .indexes = {by_owner("inward", "inward_id"), by_owner("outward", "outward_id")},
      .headline = {"reads"}};
  return collection;
}

const Collection& comments() {
  const Shapes& s = shapes();
  static const Collection collection = part("jira.comments",
                                            {{s.text, "body all_text"},
                                             {{}, "body_adf"},
                                             {s.visibility, "visibility"},
                                             {s.flag, "is_restricted"},
                                             {s.emails, "mentions visible_to"},
                                             {s.account, "update_author_id"},
                                             {s.time, "updated"}},
                                            "body");
  return collection;
}

const Collection& worklogs() {
  const Shapes& s = shapes();
  static const Collection collection = part("jira.worklogs",
                                            {{s.text, "comment timeSpent all_text"},
                                             {{}, "comment_adf"},
                                             {s.count, "timeSpentSeconds"},
                                             {s.visibility, "visibility"},
                                             {s.flag, "is_restricted"},
                                             {s.emails, "mentions visible_to"},
                                             {s.account, "update_author_id"},
                                             {s.time, "started updated"}},
                                            "timeSpent");
  return collection;
}

const Collection& attachments() {
  const Shapes& s = shapes();
  static const Collection collection =
      part("jira.attachments", {{s.text, "filename mimeType all_text"}, {s.count, "size"}, {s.emails, "visible_to"}},
           "filename");
  return collection;
}

const Collection& remote_links() {
  const Shapes& s = shapes();
  static const Collection collection =
      part("jira.remote_links",
           {{s.text, "globalId relationship url title all_text"}, {{}, "application object"}, {s.emails, "visible_to"}},
           "url");
  return collection;
}

const Collection& watchers() {
  static const Collection collection = followers("jira.watchers");
  return collection;
}

const Collection& votes() {
  static const Collection collection = followers("jira.votes");
  return collection;
}

const Collection& notifications() {
  static const Collection collection =
      part("jira.notifications",
           {{shapes().text, "subject textBody htmlBody all_text"}, {shapes().emails, "recipients"}}, "subject");
  return collection;
}

const Collection& changelog() {
  static const Shape item =
      Shape::record("item", declare({{shapes().text, "field fieldtype fieldId from fromString to toString"}}));
  static const Collection collection = part(
      "jira.changelog", {{Shape::list(item), "items"}, {{}, "historyMetadata"}, {shapes().text, "all_text"}}, "id");
  return collection;
}

const Collection& properties() {
  static const Collection collection{
      .name = "jira.properties",
      .fields = declare(
          {{shapes().text, "entity entity_id issue_key key all_text"}, {shapes().project, "project"}, {{}, "value"}}),
      .headline = {"entity", "entity_id", "key"}};
  return collection;
}

const Collection& attachment_contents() {
  static const Collection collection{.name = "jira.attachment_contents", .hidden = true};
  return collection;
}

const Collection& settings() {
  static const Collection collection{.name = "jira.settings", .hidden = true};
  return collection;
}

std::vector<const Collection*> core_collections() {
  return {&issues(),     &comments(), &worklogs(),  &attachments(), &issue_links(),         &remote_links(),
          &watchers(),   &votes(),    &changelog(), &properties(),  &notifications(),       &projects(),
          &components(), &versions(), &users(),     &groups(),      &attachment_contents(), &settings()};
}

std::string id_key(const Value& id) {
  const std::string digits = id.is_integer() ? std::to_string(id.integer()) : id.string();
  if (digits.empty() || digits.size() > id_digits || !std::ranges::all_of(digits, is_ascii_digit)) return {};
  return std::string(id_digits - digits.size(), '0') + digits;
}

std::string key_in(const Value& owner_id, const Value& id) {
  return fmt::format("{}/{}", id_key(owner_id), id_key(id));
}

std::string key_order(const Value& issue) {
  const std::string_view key = issue["key"].text();
  const std::size_t dash = key.find('-');
  return fmt::format("{}/{}", key.substr(0, dash), id_key(key.substr(dash + 1)));
}

Value next_id(Transaction& tx, std::string_view sequence) { return std::to_string(first_id - 1 + tx.next(sequence)); }

Value id_number(const Value& id) { return id.is_string() ? Value(parse_decimal(id.text()).value_or(0)) : id; }

Value find_by_id(const World& world, const Collection& collection, const Value& id) {
  return world.find(collection, id_key(id));
}

Value find_in_any_case(const World& world, const Collection& collection, std::string_view index, std::string_view key) {
  return find_by(world, collection, index, to_lower(key));
}

std::vector<Value> owned_by(const World& world, const Collection& collection, std::string_view index, const Value& id) {
  return read_page(world.index(collection, index), {.keys = KeyRange::starting_with(key_in(id))}).records;
}

std::vector<Value> parts_of(const World& world, const Collection& collection, const Value& issue) {
  return owned_by(world, collection, "issue", issue["id"]);
}

std::vector<Value> all_of(const World& world, const Collection& collection) {
  return read_page(world.records(collection), {}).records;
}

Value put_record(Transaction& tx, const Collection& collection, const Value& record, Authorship authorship) {
  const std::string key = id_key(record["id"]);
  const Value before = tx.find(collection, key);
  Value after = tx.put(collection, key, compact({record.members().begin(), record.members().end()}), authorship);
  note_text(tx, collection, before, after, authorship);
  return after;
}

}  // namespace sandlot::jira
