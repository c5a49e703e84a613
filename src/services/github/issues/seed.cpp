#include <fmt/core.h>

#include <algorithm>
#include <chrono>
#include <functional>

#include "base/text.hpp"
#include "services/common/objects.hpp"
#include "services/github/core/part.hpp"
#include "services/github/core/records.hpp"
#include "services/github/issues/markup.hpp"
#include "services/github/issues/resources.hpp"

namespace sandlot::github {
namespace {

using Words = std::vector<std::string>;

/// Turns GitHub's refusal of what `add` adds into a fault of the file at this place.
Value checked(const Node& entry, const std::function<Value()>& add) {
  try {
    return add();
  } catch (const Refusal& refused) {
    entry.fail(fmt::format("GitHub would refuse this: {}", refused.detail));
  }
}

Value text_or_null(const Node& node) { return node.value().is_null() ? Value() : Value(node.text()); }

bool is_closed(const Node& entry) {
  return entry["state"] && entry["state"].choice("state", Words{"open", "closed"}) == 1;
}

void seed_labels(Transaction& tx, const Value& repository, const Node& entries) {
  for (const Node& entry : entries.members()) {
    entry.allow_keys({"color", "description"});
    const Value fields = Value::object({{"name", entry.key().text()},
                                        {"color", text_or_null(entry["color"])},
                                        {"description", text_or_null(entry["description"])}});
    checked(entry.key(), [&] { return add_label(tx, repository, fields); });
  }
  add_default_labels(tx, repository);
}

void seed_milestone(Transaction& tx, const Value& repository, const Node& entry) {
  entry.allow_keys({"description", "state", "due_in", "by"});
  const Value due = entry["due_in"] ? Value(timestamp(tx.now() + entry["due_in"].duration())) : Value();
  const Value fields = Value::object({{"title", entry.key().text()},
                                      {"description", text_or_null(entry["description"])},
                                      {"state", is_closed(entry) ? "closed" : "open"},
                                      {"due_on", due}});
  const std::string creator = entry["by"] ? seeded_login(tx.world(), entry["by"]) : repository["owner"].string();
  checked(entry.key(), [&] { return add_milestone(tx, repository, creator, fields); });
}

/// The one among a repository's records that has this name.
Value named(const World& world, const Value& repository, const Collection& collection, std::string_view field,
            const Node& name) {
  const std::string prefix = key_in(repository["id"].integer());
  if (Value found = find_by(world, collection, field, prefix + to_lower(name.text())); !found.is_null()) return found;
  Words known;
  for (const Value& each : records_under(world.index(collection, field), prefix)) known.push_back(each[field].string());
  name.fail(fmt::format("\"{}\" is not among the repository's `{}`", printable(name.text()), collection.own_name()),
            suggest(name.text(), known));
}

Value triage_fields(const World& world, const Value& repository, const Node& entry) {
  Value names = Value::list();
  for (const Node& name : entry["labels"].one_or_more()) {
    const Value label = named(world, repository, labels(), "name", name);
    if (!names.contains(label["name"])) names = names.appended(label["name"]);
  }
  Value logins = Value::list();
  for (const Node& name : entry["assignees"].one_or_more()) {
    const std::string login = assignable(world, repository, seeded_login(world, name));
    if (login.empty()) name.fail(fmt::format("{} has no access to {}", name.text(), repository["full_name"].text()));
    if (!logins.contains(login)) logins = logins.appended(login);
  }
  const Value milestone =
      entry["milestone"] ? named(world, repository, milestones(), "title", entry["milestone"]) : Value();
  return compact({{"labels", names},
                  {"assignees", logins},
                  {"milestone", milestone["title"]},
                  {"milestone_number", milestone["number"]}});
}

/// The entry's time, which is `earliest` unless it gives a later one.
Time time_of(const Transaction& tx, const Node& entry, Time earliest) {
  if (!entry["ago"]) return earliest;
  const Time time = seeded_time(tx, entry);
  if (time < earliest)
    entry["ago"].fail("this is earlier than what comes before it", "list issues and comments oldest first");
  return time;
}

void close(Transaction& tx, const Value& issue, const Node& entry) {
  const Words reasons{"completed", "not_planned", "duplicate"};
  const std::string& reason = reasons[entry["state_reason"] ? entry["state_reason"].choice("reason", reasons) : 0];
  const Value closer = entry["closed_by"] ? Value(seeded_login(tx.world(), entry["closed_by"])) : issue["user"];
  const Value& at = issue["updated_at"];
  save_issue_at(tx,
                issue.with(Value::object(
                    {{"state", "closed"}, {"state_reason", reason}, {"closed_by", closer}, {"closed_at", at}})),
                at.text(), Authorship::direct);
  add_event(tx, issue, closer.text(), "closed", Value::object({{"state_reason", reason}, {"created_at", at}}));
}

void seed_issue(Transaction& tx, const Value& repository, const Node& entry, Time created) {
  const std::string author = seeded_login(tx.world(), entry.require("by"));
  const Value fields = triage_fields(tx.world(), repository, entry)
                           .with(Value::object({{"title", entry.require("title").text()},
                                                {"body", text_or_null(entry["body"])},
                                                {"locked", entry["locked"].boolean_or(false)},
                                                {"created_at", timestamp(created)}}));
  const Value issue = checked(entry, [&] { return open_issue(tx, repository, author, fields); });
  Time latest = created;
  for (const Node& comment : entry["comments"].items()) {
    comment.allow_keys({"by", "body", "ago"});
    latest = time_of(tx, comment, latest);
    const std::string commenter = seeded_login(tx.world(), comment.require("by"));
    checked(comment, [&] {
      return add_comment(tx, issue_of(tx.world(), issue), commenter, comment.require("body").text(), timestamp(latest));
    });
  }
  if (is_closed(entry)) {
    close(tx, issue_of(tx.world(), issue), entry);
    return;
  }
  for (const char* key : {"state_reason", "closed_by"}) {
    if (entry[key]) entry[key].key().fail(fmt::format("`{}` is for a closed issue", key), "add `state: closed`");
  }
}

/// Uses up a number for `{deleted: true}` or `{transferred_to: "OWNER/REPO#NUMBER"}`.
void seed_tombstone(Transaction& tx, const Value& repository, const Node& entry) {
  Value tombstone = Value::object();
  if (const Node to = entry["transferred_to"]) {
    entry.allow_keys({"transferred_to"});
    const auto references = references_in(to.text());
    const Value home = references.size() == 1 ? repository_named(tx.world(), references.front().repository) : Value();
    if (home.is_null() || home["id"] == repository["id"])
      to.fail("expected an issue of another repository, as OWNER/REPO#NUMBER");
    tombstone = Value::object({{"repo_id", home["id"]}, {"number", references.front().number}});
  } else {
    entry.allow_keys({"deleted"});
    if (!entry["deleted"].boolean()) entry["deleted"].fail("`deleted` can only be true");
  }
  const std::int64_t id = repository["id"].integer();
  add_to_count(tx, id, gone_count, 1);
  tx.put(bookkeeping(), tombstone_key(id, add_to_count(tx, id, issue_count, 1)), tombstone);
}

}  // namespace

void seed_issues(Transaction& tx, const Value& repository, const Node& entry) {
  seed_labels(tx, repository, entry["labels"]);
  for (const Node& milestone : entry["milestones"].members()) seed_milestone(tx, repository, milestone);
  const std::vector<Node> entries = entry["issues"].items();
  // Those before the first that says when it was opened are as old as that one.
  const auto dated = std::ranges::find_if(entries, [](const Node& issue) { return static_cast<bool>(issue["ago"]); });
  Time latest = dated == entries.end() ? tx.now() - std::chrono::days{1} : seeded_time(tx, *dated);
  for (const Node& issue : entries) {
    if (issue["deleted"] || issue["transferred_to"]) {
      seed_tombstone(tx, repository, issue);
      continue;
    }
    issue.allow_keys({"title", "body", "by", "ago", "labels", "assignees", "milestone", "state", "state_reason",
                      "closed_by", "locked", "comments"});
    latest = time_of(tx, issue, latest);
    seed_issue(tx, repository, issue, latest);
  }
}

}  // namespace sandlot::github
