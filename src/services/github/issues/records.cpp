#include "services/github/core/records.hpp"
#include "base/text.hpp"
#include "base/utf8.hpp"
#include "services/github/core/accounts.hpp"
#include "services/github/core/errors.hpp"
#include "services/github/issues/resources.hpp"
#include "world/view.hpp"

namespace sandlot::github {
namespace {

using expr::Shape;

constexpr std::size_t max_title_length = 256;
/// GitHub's message names 65,536 characters, but what it holds to is the room for that many of the widest.
constexpr std::size_t max_body_bytes = 262'144;

const Collection& collection_of(const Value& issue) { return is_pull(issue) ? pull_requests() : issues(); }

Value emails_of(const World& world, const Value& logins) {
  std::vector<Value> emails;
  for (const Value& login : logins.items()) emails.push_back(find_user(world, login.text())["email"]);
  return Value::list(std::move(emails));
}

void count(Transaction& tx, const Value& issue, std::int64_t amount) {
  if (issue["state"] == "open") add_to_count(tx, issue["repo_id"].integer(), "open_issues", amount);
  if (is_pull(issue)) add_to_count(tx, issue["repo_id"].integer(), issue["state"].string() + "_pulls", amount);
  const Value milestone = milestone_of(tx.world(), issue);
  if (!milestone.is_null()) add_to_count(tx, milestone["id"].integer(), milestone_count(issue["state"].text()), amount);
}

void check_text(const Value& issue) {
  const std::string_view resource = is_pull(issue) ? "PullRequest" : "Issue";
  if (trim(issue["title"].text()).empty()) throw validation_failed(resource, "title", "missing_field");
  if (utf8::length(issue["title"].text()) > max_title_length) {
    throw validation_failed("Issue", "title", "invalid", "title is too long (maximum is 256 characters)");
  }
  check_body("Issue", "body", issue["body"].text());
}

/// Leaves `updated_at` as it is given.
Value store(Transaction& tx, Value issue, Authorship authorship) {
  const std::string key = issue_key(issue);
  const Value before = tx.find(collection_of(issue), key);
  if (before.is_null() || before["title"] != issue["title"] || before["body"] != issue["body"]) {
    check_text(issue);
    issue = issue.with(Value::object({{"mentions", mentions_of(tx.world(), issue["body"].text())},
                                      {"all_text", all_text_of({issue["title"], issue["body"]})}}));
  }
  if (before["assignees"] != issue["assignees"])
    issue = issue.with("assignee_emails", emails_of(tx.world(), issue["assignees"]));
  if (before["state"] != issue["state"] || before["milestone_number"] != issue["milestone_number"]) {
    if (!before.is_null()) count(tx, before, -1);
    count(tx, issue, 1);
    tx.put(issue_roll(), key,
           Value::object({{"repo_id", issue["repo_id"]},
                          {"number", issue["number"]},
                          {"id", issue["id"]},
                          {"state", issue["state"]}}),
           Authorship::derived);
  }
  return tx.put(collection_of(issue), key, issue.with(place_of(repository_of(tx.world(), issue))), authorship);
}

}  // namespace

std::vector<expr::Field> issue_fields() {
  auto fields = place_fields();
  declare(fields, Shape::integer(), {"id", "number", "comments", "milestone_number"});
  declare(fields, Shape::string(), {"title", "body", "all_text", "milestone", "active_lock_reason"});
  declare(fields, Shape::string(reason_vocabulary), {"state_reason"});
  declare(fields, Shape::string(state_vocabulary), {"state"});
  declare(fields, login_shape(), {"user", "closed_by"});
  declare(fields, Shape::list(login_shape()), {"assignees", "mentions"});
  declare(fields, Shape::list(Shape::string(vocabulary::email)), {"assignee_emails"});
  declare(fields, Shape::list(Shape::string(label_vocabulary)), {"labels"});
  declare(fields, Shape::boolean(), {"locked"});
  declare(fields, Shape::timestamp(), {"created_at", "updated_at", "closed_at"});
  return fields;
}

const Collection& issues() {
  static const Collection collection = [] {
    auto fields = issue_fields();
    declare(fields, Shape::integer(), {"parent_id", "duplicate_issue_id"});
    declare(fields, Shape::list(Shape::integer()), {"sub_issue_ids", "blocked_by_ids", "blocking_ids"});
    return Collection{.name = "github.issues", .fields = std::move(fields), .headline = {"repo", "number", "title"}};
  }();
  return collection;
}

const Collection& issue_roll() {
  static const Collection collection{
      .name = "github.issue_roll",
      .indexes = {{"id", [](const Value& entry) { return id_key(entry["id"].integer()); }},
                  {"state",
                   [](const Value& entry) {
                     return state_prefix(entry["repo_id"].integer(), entry["state"].text()) +
                            id_key(entry["number"].integer());
                   }}},
      .hidden = true};
  return collection;
}

std::string state_prefix(std::int64_t repo_id, std::string_view state) { return key_in(repo_id, state); }

std::string issue_key(std::int64_t repo_id, std::int64_t number) { return key_in(repo_id, number); }

std::string issue_key(const Value& issue) { return issue_key(issue["repo_id"].integer(), issue["number"].integer()); }

std::string tombstone_key(std::int64_t repo_id, std::int64_t number) {
  return key_in(repo_id, "gone " + id_key(number));
}

Value find_issue(const World& world, std::int64_t repo_id, std::int64_t number) {
  const std::string key = issue_key(repo_id, number);
  const Value issue = world.find(issues(), key);
  return issue.is_null() ? world.find(pull_requests(), key) : issue;
}

Value issue_of(const World& world, const Value& entry) {
  return find_issue(world, entry["repo_id"].integer(), entry["number"].integer());
}

Value issue_by_id(const World& world, std::int64_t id) {
  return issue_of(world, find_by(world, issue_roll(), "id", id_key(id)));
}

Value repository_of(const World& world, const Value& record) {
  return repository_by_id(world, record["repo_id"].integer());
}

void check_body(std::string_view resource, std::string_view field, std::string_view body) {
  if (body.size() <= max_body_bytes) return;
  throw validation_failed(resource, field, "unprocessable", "Body is too long (maximum is 65536 characters)");
}

Value open_issue(Transaction& tx, const Value& repository, std::string_view author, const Value& fields) {
  const Value created = fields["created_at"].is_null() ? Value(timestamp(tx.now())) : fields["created_at"];
  const Value blank = Value::object({{"id", next_id(tx, "issue")},
                                     {"repo_id", repository["id"]},
                                     {"number", add_to_count(tx, repository["id"].integer(), issue_count, 1)},
                                     {"state", "open"},
                                     {"user", author},
                                     {"labels", Value::list()},
                                     {"assignees", Value::list()},
                                     {"locked", false},
                                     {"comments", 0},
                                     {"created_at", created},
                                     {"updated_at", created}});
  Value issue = store(tx, blank.with(fields), Authorship::direct);
  note_references(tx, issue, author, issue["body"].text(), {}, Value::object({{"created_at", created}}));
  return issue;
}

Value save_issue(Transaction& tx, const Value& issue, Authorship authorship) {
  if (issue == tx.find(collection_of(issue), issue_key(issue))) return issue;
  return save_issue_at(tx, issue, timestamp(tx.now()), authorship);
}

Value save_issue_at(Transaction& tx, const Value& issue, std::string_view at, Authorship authorship) {
  return store(tx, issue.with("updated_at", at), authorship);
}

}  // namespace sandlot::github
