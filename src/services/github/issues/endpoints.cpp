#include <fmt/core.h>

#include <charconv>

#include "base/text.hpp"
#include "services/common/objects.hpp"
#include "services/github/core/accounts.hpp"
#include "services/github/core/errors.hpp"
#include "services/github/core/records.hpp"
#include "services/github/issues/resources.hpp"
#include "services/github/webhooks/events.hpp"
#include "value/json.hpp"

namespace sandlot::github {
namespace {

using namespace rest::input;

/// GitHub takes a number for a title too.
Value title_of(const Value& title) {
  if (title.is_string()) return trim(title.text());
  if (title.is_integer()) return title.number_text();
  throw invalid_request(fmt::format("For 'properties/title', {} is not a string.", to_json(title)));
}

Value named_milestone(const World& world, const Value& repository, const Value& given) {
  if (given.is_null() || given == "") return {};
  std::int64_t number = given.integer();
  const std::string_view digits = given.text();
  if (given.is_string() && std::from_chars(digits.begin(), digits.end(), number).ptr != digits.end()) number = 0;
  Value milestone = world.find(milestones(), key_in(repository["id"].integer(), number));
  if (milestone.is_null()) throw validation_failed("Issue", "milestone", "invalid");
  return milestone;
}

std::vector<std::string> named_assignees(const World& world, const Value& repository, const Value& args) {
  const bool has_one = !args["assignee"].text().empty();
  if (has_one && args.find("assignees") != nullptr) {
    throw invalid_request("You cannot pass both `assignee` and `assignees`. Only one may be provided.");
  }
  auto logins = names_in(args["assignees"], "assignees", "login");
  if (has_one) logins.push_back(args["assignee"].string());
  for (std::string& login : logins) {
    login = assignable(world, repository, login);
    if (login.empty()) throw validation_failed("Issue", has_one ? "assignee" : "assignees", "invalid");
  }
  return logins;
}

/// The labels, assignees and milestone among the arguments.
Value triage(Context& context, const Value& repository, Value issue) {
  const auto& [tx, actor, args, notes] = context;
  const std::string login = login_of(context);
  if (args.find("labels") != nullptr) issue = set_labels(tx, issue, login, names_in(args["labels"], "labels", "name"));
  if (args.find("assignees") != nullptr || args.find("assignee") != nullptr) {
    issue = set_assignees(tx, issue, login, named_assignees(tx.world(), repository, args));
  }
  if (const Value* milestone = args.find("milestone")) {
    issue = set_milestone(tx, issue, login, named_milestone(tx.world(), repository, *milestone));
  }
  return issue;
}

Reply create(Context& context) {
  require_raw_bodies(context);
  const Value repository = find_repo_to_change(context, Role::read);
  if (!repository["has_issues"].is_true()) throw refusal(410, "Issues are disabled for this repo");
  const Value& args = context.args;
  const std::string login = login_of(context);
  Value issue = open_issue(
      context.tx, repository, login,
      Value::object({{"title", title_of(args["title"])}, {"body", only_if(args["body"] != "", args["body"])}}));
  announce_about(context.tx, issue, login, "issues.opened");
  if (role_of(context, repository) >= Role::write) issue = triage(context, repository, issue);
  if (!args["parent_issue_id"].is_null()) issue = adopt(context, args["parent_issue_id"].integer(), issue);
  Reply reply = rest::reply(201, show_issue(context.tx.world(), issue));
  reply.headers.emplace_back("Location", reply.body["url"].string());
  return reply;
}

Reply get(Context& context) { return show_issue(context.tx.world(), visit(context).issue); }

Value close(Context& context, Value issue, std::string_view login) {
  const Value& reason = context.args["state_reason"];
  if (reason == "reopened") throw validation_failed("Issue", "state_reason", "invalid");
  if (const Value& id = context.args["duplicate_issue_id"]; reason == "duplicate" && !id.is_null() && !is_pull(issue)) {
    const Value original = issue_by_id(context.tx.world(), id.integer());
    if (original.is_null() || id == issue["id"] ||
        role_of(context, repository_of(context.tx.world(), original)) == Role::none) {
      throw validation_failed("Issue", "duplicate_issue_id", "invalid");
    }
    issue = issue.with("duplicate_issue_id", id);
    add_event(context.tx, issue, login, "marked_as_duplicate");
  }
  return close_issue(context.tx, issue, login, reason.is_null() ? "completed" : reason.text());
}

Value reopen(Context& context, const Visit& at, const Value& issue) {
  // An author cannot undo a maintainer's decision.
  if (at.role < Role::triage && issue["closed_by"] != at.login) throw validation_failed("Issue", "state", "invalid");
  return reopen_issue(context.tx, issue, at.login);
}

Reply update(Context& context) {
  const Visit at = visit_to_change(context);
  const Value& args = context.args;
  if (at.issue["user"] != at.login) at.require(Role::triage);
  const Value edits = args["title"].is_null() ? args.without("title") : args.with("title", title_of(args["title"]));
  Value issue = edit_issue(context.tx, at.issue, at.login, edits);
  if (at.role >= Role::triage) issue = triage(context, at.repository, issue);
  if (args["state"].is_string() && args["state"] != issue["state"]) {
    issue = args["state"] == "closed" ? close(context, issue, at.login) : reopen(context, at, issue);
  }
  return show_issue(context.tx.world(), issue);
}

Reply lock(Context& context) {
  const Visit at = visit_to_change(context);
  at.require(Role::write);
  const Value& reason = context.args["lock_reason"];
  if (!reason.is_null() && !Value::list({"off-topic", "too heated", "resolved", "spam"}).contains(reason)) {
    throw validation_failed("Issue", "lock_reason", "invalid");
  }
  if (at.issue["locked"].is_true()) return rest::no_content();
  const Value issue = save_issue(context.tx, at.issue.with("locked", true).with("active_lock_reason", reason));
  add_event(context.tx, issue, at.login, "locked", Value::object({{"lock_reason", reason}}));
  announce_about(context.tx, issue, at.login, event_type(issue, "locked"));
  return rest::no_content();
}

Reply unlock(Context& context) {
  const Visit at = visit_to_change(context);
  at.require(Role::write);
  if (!at.issue["locked"].is_true()) return rest::no_content();
  const Value issue = save_issue(context.tx, at.issue.with("locked", false).without("active_lock_reason"));
  add_event(context.tx, issue, at.login, "unlocked");
  announce_about(context.tx, issue, at.login, event_type(issue, "unlocked"));
  return rest::no_content();
}

}  // namespace

std::vector<rest::Endpoint> issue_endpoints() {
  const rest::Input assignee = text("assignee").nullable().identifies("user");
  const rest::Input milestone = anything("milestone").nullable().about("A milestone's number.");
  const rest::Input type = anything("type").unsupported();
  const rest::Input field_values = list("issue_field_values").unsupported();
  return {
      {.name = "issues/create",
       .route = "POST /repos/{owner}/{repo}/issues",
       .summary = "Opens an issue.",
       .body = {anything("title").required(), text("body").nullable(), assignee, texts("assignees"), milestone,
                list("labels"), integer("parent_issue_id"), type, field_values},
       .scopes = {"issues:write"},
       .handle = create},
      {.name = "issues/get",
       .route = "GET /repos/{owner}/{repo}/issues/{issue_number}",
       .summary = "Reads an issue, or a pull request as one.",
       .scopes = reading_either(),
       .handle = get},
      {.name = "issues/update",
       .route = "PATCH /repos/{owner}/{repo}/issues/{issue_number}",
       .summary = "Changes, closes or reopens an issue. Labels and assignees replace those that it has.",
       .body = {anything("title").nullable(), text("body").nullable(), text("state").one_of("open closed"),
                text("state_reason").one_of("completed not_planned duplicate reopened").nullable(),
                integer("duplicate_issue_id"), assignee, list("assignees"), milestone, list("labels"), type,
                field_values},
       .scopes = writing_either(),
       .destroys = true,
       .handle = update},
      {.name = "issues/lock",
       .route = "PUT /repos/{owner}/{repo}/issues/{issue_number}/lock",
       .summary = "Leaves a conversation to those who may write to the repository.",
       .body = {text("lock_reason").about("off-topic, too heated, resolved or spam.")},
       .scopes = writing_either(),
       .handle = lock},
      {.name = "issues/unlock",
       .route = "DELETE /repos/{owner}/{repo}/issues/{issue_number}/lock",
       .summary = "Opens a locked conversation again.",
       .scopes = writing_either(),
       .handle = unlock},
  };
}

}  // namespace sandlot::github
