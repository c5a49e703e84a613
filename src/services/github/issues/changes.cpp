#include <fmt/core.h>

#include "services/common/objects.hpp"
#include "services/github/core/records.hpp"
#include "services/github/issues/markup.hpp"
#include "services/github/issues/resources.hpp"
#include "services/github/pulls/pulls.hpp"
#include "services/github/webhooks/events.hpp"

namespace sandlot::github {

std::string event_type(const Value& issue, std::string_view action) {
  return fmt::format("{}.{}", is_pull(issue) ? "pull_request" : "issues", action);
}

Value edit_issue(Transaction& tx, const Value& issue, std::string_view actor, const Value& changes) {
  Value edited = issue;
  std::vector<Member> former;
  for (const char* name : {"title", "body"}) {
    const Value* given = changes.find(name);
    if (given == nullptr || given->text() == issue[name].text()) continue;
    edited = edited.with(name, only_if(!given->text().empty(), *given));
    former.push_back({name, Value::object({{"from", issue[name].text()}})});
  }
  edited = save_issue(tx, edited);
  if (former.empty()) return edited;
  if (edited["title"] != issue["title"]) {
    add_event(tx, edited, actor, "renamed",
              Value::object({{"rename", Value::object({{"from", issue["title"]}, {"to", edited["title"]}})}}));
  }
  note_references(tx, edited, actor, edited["body"].text(), issue["body"].text());
  announce_about(tx, edited, actor, event_type(issue, "edited"),
                 Value::object({{"changes", Value::object(std::move(former))}}));
  return edited;
}

Value close_issue(Transaction& tx, const Value& issue, std::string_view actor, std::string_view reason,
                  const Value& commit_id) {
  if (issue["state"] == "closed") return issue;
  const Value why = only_if(!is_pull(issue), reason);
  Value closed = save_issue(
      tx, issue.with(Value::object(
              {{"state", "closed"}, {"state_reason", why}, {"closed_at", timestamp(tx.now())}, {"closed_by", actor}})));
  add_event(tx, closed, actor, "closed", Value::object({{"state_reason", why}, {"commit_id", commit_id}}));
  announce_about(tx, closed, actor, event_type(issue, "closed"));
  return closed;
}

Value reopen_issue(Transaction& tx, const Value& issue, std::string_view actor) {
  if (issue["state"] == "open") return issue;
  const Value ready = is_pull(issue) ? prepare_reopening(tx, issue) : issue;
  const Value why = only_if(!is_pull(issue), "reopened");
  Value open = save_issue(
      tx, ready.without("closed_at").without("duplicate_issue_id").with("state", "open").with("state_reason", why));
  add_event(tx, open, actor, "reopened", Value::object({{"state_reason", why}}));
  announce_about(tx, open, actor, event_type(issue, "reopened"));
  return open;
}

void close_fixed_issues(Transaction& tx, const Value& repository, std::string_view actor, std::string_view text,
                        const Value& commit_id) {
  for (const Reference& reference : references_in(text)) {
    const Value home = reference.repository.empty() ? repository : repository_named(tx.world(), reference.repository);
    if (!reference.closes || home.is_null() || home["archived"].is_true()) continue;
    if (role_of(tx.world(), home, actor) < Role::write) continue;
    const Value issue = find_issue(tx.world(), home["id"].integer(), reference.number);
    if (!issue.is_null() && !is_pull(issue)) close_issue(tx, issue, actor, "completed", commit_id);
  }
}

}  // namespace sandlot::github
