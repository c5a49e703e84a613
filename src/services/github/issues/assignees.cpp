#include <algorithm>

#include "base/text.hpp"
#include "services/github/core/accounts.hpp"
#include "services/github/core/errors.hpp"
#include "services/github/core/paging.hpp"
#include "services/github/issues/resources.hpp"
#include "services/github/webhooks/events.hpp"

namespace sandlot::github {
namespace {

using namespace rest::input;

constexpr std::size_t max_assignees = 10;

Refusal too_many() {
  return validation_failed("Issue", "assignees", "invalid", "Issues cannot have more than 10 assignees");
}

void note_change(Transaction& tx, const Value& issue, std::string_view actor, std::string_view action,
                 const Value& login) {
  const Value who = Value::object({{"assignee", login}});
  add_event(tx, issue, actor, action, who.with("assigner", actor));
  announce_about(tx, issue, actor, event_type(issue, action), {}, who);
}

/// On an issue, so are its author and those who have commented.
std::string assignable_on(const World& world, const Visit& at, std::string_view login) {
  const std::string found = find_user(world, login)["login"].string();
  const auto is_theirs = [&](const Value& comment) { return comment["user"] == found; };
  const bool takes_part =
      found == at.issue["user"].text() || std::ranges::any_of(comments_on(world, at.issue), is_theirs);
  const bool is_person = find_user(world, login)["type"] == "User";
  return takes_part && is_person && role_of(world, at.repository, found) != Role::none
             ? found
             : assignable(world, at.repository, login);
}

Reply list_assignable(Context& context) {
  const World& world = context.tx.world();
  const Value logins = Value::list_of(logins_with(world, find_repo(context), Role::read));
  return paged(context, logins.items(), [&](const Value& login) { return show_user(world, login.text()); });
}

Reply check_in_repository(Context& context) {
  if (assignable(context.tx.world(), find_repo(context), context.args["assignee"].text()).empty()) throw not_found();
  return rest::no_content();
}

Reply check_on_issue(Context& context) {
  if (assignable_on(context.tx.world(), visit(context), context.args["assignee"].text()).empty()) throw not_found();
  return rest::no_content();
}

/// Here GitHub passes over whoever cannot be assigned, and over all of it if the caller may not assign.
Reply add(Context& context) {
  const Visit at = visit_to_change(context);
  if (context.args["assignees"].size() > max_assignees) throw too_many();
  std::vector<std::string> logins = names_in(at.issue["assignees"], "assignees", "login");
  for (const std::string& name : names_in(context.args["assignees"], "assignees", "login")) {
    std::string login = assignable_on(context.tx.world(), at, name);
    if (!login.empty() && at.role >= Role::triage) logins.push_back(std::move(login));
  }
  return rest::reply(201, show_issue(context.tx.world(), set_assignees(context.tx, at.issue, at.login, logins)));
}

Reply remove(Context& context) {
  const Visit at = visit_to_change(context);
  std::vector<std::string> logins = names_in(at.issue["assignees"], "assignees", "login");
  for (const Value& name : context.args["assignees"].items()) {
    std::erase_if(logins, [&](const std::string& login) {
      return at.role >= Role::triage && equals_ignoring_case(login, name.text());
    });
  }
  return show_issue(context.tx.world(), set_assignees(context.tx, at.issue, at.login, logins));
}

}  // namespace

std::string assignable(const World& world, const Value& repository, std::string_view login) {
  const Value user = find_user(world, login);
  const bool can_be = user["type"] == "User" && granted_role(world, repository, user["login"].text()) != Role::none;
  return can_be ? user["login"].string() : "";
}

Value set_assignees(Transaction& tx, const Value& issue, std::string_view actor,
                    const std::vector<std::string>& logins) {
  Value chosen = Value::list();
  for (const std::string& login : logins) {
    if (!chosen.contains(login)) chosen = chosen.appended(login);
    if (chosen.size() > max_assignees) throw too_many();
  }
  Value saved = save_issue(tx, issue.with("assignees", chosen));
  for (const Value& login : issue["assignees"].items()) {
    if (!chosen.contains(login)) note_change(tx, saved, actor, "unassigned", login);
  }
  for (const Value& login : chosen.items()) {
    if (!issue["assignees"].contains(login)) note_change(tx, saved, actor, "assigned", login);
  }
  return saved;
}

std::vector<rest::Endpoint> assignee_endpoints() {
  return {
      {.name = "issues/list-assignees",
       .route = "GET /repos/{owner}/{repo}/assignees",
       .summary = "Lists who can be assigned in a repository.",
       .query = with_paging(),
       .scopes = reading_either(),
       .handle = list_assignable},
      {.name = "issues/check-user-can-be-assigned",
       .route = "GET /repos/{owner}/{repo}/assignees/{assignee}",
       .summary = "Tells whether someone can be assigned in a repository.",
       .scopes = reading_either(),
       .handle = check_in_repository},
      {.name = "issues/check-user-can-be-assigned-to-issue",
       .route = "GET /repos/{owner}/{repo}/issues/{issue_number}/assignees/{assignee}",
       .summary = "Tells whether someone can be assigned to an issue.",
       .scopes = reading_either(),
       .handle = check_on_issue},
      {.name = "issues/add-assignees",
       .route = "POST /repos/{owner}/{repo}/issues/{issue_number}/assignees",
       .summary = "Assigns more people to an issue.",
       .body = {list("assignees")},
       .scopes = writing_either(),
       .handle = add},
      {.name = "issues/remove-assignees",
       .route = "DELETE /repos/{owner}/{repo}/issues/{issue_number}/assignees",
       .summary = "Takes people off an issue.",
       .body = {texts("assignees").required()},
       .scopes = writing_either(),
       .handle = remove},
  };
}

}  // namespace sandlot::github
