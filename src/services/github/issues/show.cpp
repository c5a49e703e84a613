#include <fmt/core.h>

#include <algorithm>

#include "services/github/core/accounts.hpp"
#include "services/github/core/records.hpp"
#include "services/github/issues/reactions.hpp"
#include "services/github/issues/resources.hpp"

namespace sandlot::github {
namespace {

std::int64_t count_open(const World& world, const Value& ids) {
  return std::ranges::count_if(ids.items(),
                               [&](const Value& id) { return issue_by_id(world, id.integer())["state"] == "open"; });
}

Value show_relations(const World& world, const Value& issue) {
  const auto total = static_cast<std::int64_t>(issue["sub_issue_ids"].size());
  const std::int64_t completed = total - count_open(world, issue["sub_issue_ids"]);
  Value relations = Value::object(
      {{"sub_issues_summary", Value::object({{"total", total},
                                             {"completed", completed},
                                             {"percent_completed", total == 0 ? 0 : 100 * completed / total}})},
       {"issue_dependencies_summary", Value::object({{"blocked_by", count_open(world, issue["blocked_by_ids"])},
                                                     {"total_blocked_by", issue["blocked_by_ids"].size()},
                                                     {"blocking", count_open(world, issue["blocking_ids"])},
                                                     {"total_blocking", issue["blocking_ids"].size()}})}});
  const Value parent = issue["parent_id"].is_null() ? Value() : issue_by_id(world, issue["parent_id"].integer());
  if (parent.is_null()) return relations;
  return relations.with("parent_issue_url", issue_url(repository_of(world, parent), parent["number"].integer()));
}

/// Within an issue, a label that is not archived does not say so.
Value with_brief_labels(const Value& shown) {
  std::vector<Value> brief;
  for (const Value& label : shown["labels"].items()) {
    brief.push_back(label["archived_at"].is_null() ? label.without("archived_at").without("archived_by") : label);
  }
  return shown.with("labels", Value::list(std::move(brief)));
}

Value show_pull_marks(const Value& repository, const Value& pull) {
  const std::string page = issue_html_url(repository, pull);
  return Value::object(
      {{"draft", pull["draft"].is_true()},
       {"pull_request",
        Value::object({{"url", repo_url(repository, fmt::format("/pulls/{}", pull["number"].integer()))},
                       {"html_url", page},
                       {"diff_url", page + ".diff"},
                       {"patch_url", page + ".patch"},
                       {"merged_at", pull["merged_at"]}})}});
}

}  // namespace

std::string issue_url(const Value& repository, std::int64_t number, std::string_view rest) {
  return repo_url(repository, fmt::format("/issues/{}{}", number, rest));
}

std::string issue_html_url(const Value& repository, const Value& issue) {
  return repo_html_url(repository,
                       fmt::format("/{}/{}", is_pull(issue) ? "pull" : "issues", issue["number"].integer()));
}

Value show_issue_basics(const World& world, const Value& issue) {
  const Value repository = repository_of(world, issue);
  const Value assignees = show_users(world, issue["assignees"]);
  return Value::object({{"number", issue["number"]},
                        {"title", issue["title"]},
                        {"state", issue["state"]},
                        {"body", issue["body"]},
                        {"html_url", issue_html_url(repository, issue)},
                        {"user", show_user(world, issue["user"].text())},
                        {"labels", show_labels(world, issue)},
                        {"assignee", assignees.size() > 0 ? assignees.items().front() : Value()},
                        {"assignees", assignees},
                        {"milestone", show_milestone(world, milestone_of(world, issue))},
                        {"locked", issue["locked"]},
                        {"active_lock_reason", issue["active_lock_reason"]},
                        {"comments", issue["comments"]},
                        {"created_at", issue["created_at"]},
                        {"updated_at", issue["updated_at"]},
                        {"closed_at", issue["closed_at"]},
                        {"author_association", author_association(world, repository, issue["user"].text())}});
}

Value show_issue(const World& world, const Value& issue) {
  const Value repository = repository_of(world, issue);
  const std::string url = issue_url(repository, issue["number"].integer());
  const Value head = Value::object(
      {{"id", issue["id"]},
       {"node_id", is_pull(issue) ? node_id("PR", issue["pull_id"].integer()) : node_id("I", issue["id"].integer())},
       {"url", url},
       {"repository_url", repo_url(repository)},
       {"labels_url", url + "/labels{/name}"},
       {"comments_url", url + "/comments"},
       {"events_url", url + "/events"},
       {"timeline_url", url + "/timeline"}});
  const Value tail = Value::object({{"state_reason", issue["state_reason"]},
                                    {"closed_by", show_user(world, issue["closed_by"].text())},
                                    {"type", nullptr},
                                    {"reactions", show_reactions(world, "issue", issue["id"].integer(), url)},
                                    {"performed_via_github_app", nullptr}});
  return head.with(with_brief_labels(show_issue_basics(world, issue)))
      .with(tail)
      .with(is_pull(issue) ? show_pull_marks(repository, issue) : show_relations(world, issue));
}

}  // namespace sandlot::github
