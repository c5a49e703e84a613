#include "services/jira/webhooks/webhooks.hpp"

#include <algorithm>
#include <array>
#include <chrono>

#include "base/encoding.hpp"
#include "base/hash.hpp"
#include "base/text.hpp"
#include "services/common/objects.hpp"
#include "services/common/outbox.hpp"
#include "services/jira/agile/records.hpp"
#include "services/jira/hooks.hpp"
#include "services/jira/issues/issues.hpp"
#include "services/jira/issues/parts.hpp"
#include "services/jira/issues/render.hpp"
#include "services/jira/permissions.hpp"
#include "services/jira/projects/projects.hpp"
#include "services/jira/records.hpp"
#include "services/jira/search/index.hpp"
#include "services/jira/site.hpp"
#include "services/jira/users.hpp"
#include "value/json.hpp"

namespace sandlot::jira {
namespace {

/// What an event says of its record. The note has `user_id`, and may have `history_id` and `before`.
using Describe = Value (*)(const Viewer& viewer, const Value& record, const Value& note);

Value describe_issue(const Viewer& viewer, const Value& issue, const Value& note) {
  if (!can_see(viewer, issue)) return {};
  const Value history = find_by_id(viewer.world, changelog(), note["history_id"]);
  const auto changes = [&](std::string_view field) {
    return std::ranges::any_of(history["items"].items(), [&](const Value& item) { return item["fieldId"] == field; });
  };
  const std::string kind = note["action"] != "updated"                           ? "issue_" + note["action"].string()
                           : changes("status")                                   ? "issue_generic"
                           : changes("assignee") && history["items"].size() == 1 ? "issue_assigned"
                                                                                 : "issue_updated";
  return compact({{"issue_event_type_name", kind},
                  {"user", show_account(viewer, note["user_id"])},
                  {"issue", IssueView(viewer, "-comment,-worklog").show(issue).without("expand")},
                  {"changelog",
                   only_if(!history.is_null(), Value::object({{"id", history["id"]}, {"items", history["items"]}}))}});
}

/// The issue of a part, if the viewer may see both.
Value issue_of(const Viewer& viewer, const Value& part) {
  const Value issue = find_by_id(viewer.world, issues(), part["issue_id"]);
  return only_if(can_see(viewer, issue) && passes(viewer.user, project_of(viewer.world, issue), part["visibility"]),
                 issue);
}

Value describe_comment(const Viewer& viewer, const Value& comment, const Value&) {
  const Value issue = issue_of(viewer, comment);
  if (issue.is_null()) return {};
  const IssueView view(viewer, "summary,issuetype,project,assignee,priority,status");
  return Value::object({{"comment", show_comment(viewer, comment)}, {"issue", view.show(issue).without("expand")}});
}

Value describe_worklog(const Viewer& viewer, const Value& worklog, const Value&) {
  return issue_of(viewer, worklog).is_null() ? Value() : Value::object({{"worklog", show_worklog(viewer, worklog)}});
}

Value describe_attachment(const Viewer& viewer, const Value& attachment, const Value&) {
  return issue_of(viewer, attachment).is_null() ? Value()
                                                : Value::object({{"attachment", show_attachment(viewer, attachment)}});
}

Value describe_link(const Viewer& viewer, const Value& link, const Value&) {
  for (const std::string_view end : {"inward_id", "outward_id"}) {
    if (!can_see(viewer, find_by_id(viewer.world, issues(), link[end]))) return {};
  }
  const Value type = named(link_types(), link["type"]);
  const Value shown_type = Value::object({{"id", id_number(type["id"])},
                                          {"name", type["name"]},
                                          {"outwardName", type["outward"]},
                                          {"inwardName", type["inward"]}});
  return Value::object({{"issueLink", Value::object({{"id", id_number(link["id"])},
                                                     {"sourceIssueId", id_number(link["inward_id"])},
                                                     {"destinationIssueId", id_number(link["outward_id"])},
                                                     {"issueLinkType", shown_type},
                                                     {"systemLink", false}})}});
}

Value describe_version(const Viewer& viewer, const Value& version, const Value&) {
  return can_see(viewer, version) ? Value::object({{"version", show_version(viewer, version)}}) : Value();
}

Value describe_sprint(const Viewer& viewer, const Value& sprint, const Value& note) {
  if (!sees_sprint(viewer, sprint)) return {};
  return compact({{"sprint", show_sprint(sprint)},
                  {"oldValue", note["action"] == "updated" ? show_sprint(note["before"]) : Value()}});
}

struct Topic {
  std::string_view prefix;
  const Collection& (*collection)();
  std::string_view actions;
  Describe describe;
};

constexpr auto topics = std::to_array<Topic>({
    {"jira:issue_", issues, "created updated deleted", describe_issue},
    {"comment_", comments, "created updated deleted", describe_comment},
    {"worklog_", worklogs, "created updated deleted", describe_worklog},
    {"attachment_", attachments, "created deleted", describe_attachment},
    {"issuelink_", issue_links, "created deleted", describe_link},
    {"jira:version_", versions, "created updated deleted released unreleased", describe_version},
    {"sprint_", sprints, "created updated deleted started closed", describe_sprint},
});

const std::vector<std::string>& event_types() {
  static const std::vector<std::string> all = [] {
    std::vector<std::string> types;
    for (const Topic& topic : topics) {
      for (const std::string_view action : split(topic.actions, ' '))
        types.push_back(std::string(topic.prefix).append(action));
    }
    return types;
  }();
  return all;
}

std::string_view action_of(const Value& before, const Value& after) {
  if (before.is_null() || after.is_null()) return before.is_null() ? "created" : "deleted";
  if (before["state"] != after["state"]) return after["state"] == "active" ? "started" : "closed";
  if (before["released"].is_true() != after["released"].is_true())
    return after["released"].is_true() ? "released" : "unreleased";
  return "updated";
}

Value payload(const Emitted& event) {
  const Topic& topic =
      *std::ranges::find_if(topics, [&](const Topic& each) { return event.type.starts_with(each.prefix); });
  const Value record = event.note["action"] == "deleted"
                           ? event.note["before"]
                           : find_by_id(event.world, topic.collection(), event.note["id"]);
  if (record.is_null()) return {};
  const Value details =
      topic.describe({event.world, user_with_handle(event.world, agent_handle), 2}, record, event.note);
  if (details.is_null()) return {};
  return Value::object({{"timestamp", unix_micros(event.world.now()) / 1000}, {"webhookEvent", event.type}})
      .with(details);
}

Webhook sign(const Effect& effect, const Attempt& attempt, std::string_view secret, Time) {
  Webhook webhook{.body = to_json(effect.payload)};
  webhook.headers = {{"Content-Type", "application/json; charset=UTF-8"},
                     {"User-Agent", "Atlassian Webhook HTTP Client"},
                     {"X-Atlassian-Webhook-Identifier", effect.id.string()},
                     {"X-Atlassian-Webhook-Flow", "Primary"},
                     {"X-Hub-Signature", "sha256=" + to_hex(hmac_sha256(secret, webhook.body))}};
  if (attempt.retry > 0) webhook.headers.emplace_back("X-Atlassian-Webhook-Retry", std::to_string(attempt.retry));
  return webhook;
}

}  // namespace

const Collection& outbox() {
  static const Collection collection = outbox_collection("jira");
  return collection;
}

void seed_webhooks(Transaction& tx, const Node& webhook) { seed_webhook(tx, outbox(), webhook, event_types()); }

Outbound outbound() {
  Outbound sender = outbound_of(outbox(), event_types(), payload);
  sender.webhook = sign;
  sender.retry_delays.assign(5, std::chrono::minutes(5));
  return sender;
}

void on_write(const Editor& editor, const Collection& collection, const Value& before, const Value& after,
              const Value& history) {
  const bool is_issue = &collection == &issues();
  if (is_issue) note_for_index(editor.tx, before, after);
  const auto* topic =
      std::ranges::find_if(topics, [&](const Topic& each) { return &each.collection() == &collection; });
  const std::string_view action = action_of(before, after);
  if (topic == topics.end() || !is_listed(action, topic->actions) ||
      (is_issue && action == "updated" && history.is_null()))
    return;
  emit(editor.tx, outbox(), std::string(topic->prefix).append(action),
       compact({{"id", after["id"]},
                {"action", action},
                {"user_id", editor.user["accountId"]},
                {"history_id", history["id"]},
                {"before", only_if(after.is_null() || &collection == &sprints(), before)}}));
}

}  // namespace sandlot::jira
