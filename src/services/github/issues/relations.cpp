#include <algorithm>
#include <set>

#include "services/common/objects.hpp"
#include "services/github/core/accounts.hpp"
#include "services/github/core/errors.hpp"
#include "services/github/core/paging.hpp"
#include "services/github/issues/resources.hpp"

/// Sub-issues, and issues that block others.
namespace sandlot::github {
namespace {

using namespace rest::input;

constexpr std::size_t max_sub_issues = 100;
constexpr std::size_t max_levels = 8;
constexpr std::size_t max_dependencies = 50;

Refusal invalid(std::string_view field, std::string_view message) {
  return validation_failed("Issue", field, "custom", message);
}

bool is_visible(const Context& context, const Value& issue) {
  if (issue.is_null()) return false;
  const Value repository = repository_of(context.tx.world(), issue);
  return role_of(context, repository) != Role::none && is_listable(context.actor, repository, issue);
}

Value visible_issue(const Context& context, const Value& id) {
  Value issue = issue_by_id(context.tx.world(), id.integer());
  if (!is_visible(context, issue)) throw not_found();
  return issue;
}

Visit visit_to_relate(const Context& context) {
  Visit at = visit_to_change(context);
  at.require(Role::triage);
  return at;
}

Value with_id(const Value& issue, std::string_view field, const Value& id) {
  return issue.with(field, (issue[field].is_list() ? issue[field] : Value::list()).appended(id));
}

Value without_id(const Value& issue, std::string_view field, const Value& id) {
  return issue.with(field, without_item(issue[field], id));
}

Value save(Context& context, const Value& issue, std::string_view event) {
  add_event(context.tx, issue, login_of(context), event);
  return save_issue(context.tx, issue);
}

Reply list_related(const Context& context, std::string_view field) {
  const World& world = context.tx.world();
  const Value issue = visit(context).issue;
  std::vector<Value> related;
  for (const Value& id : issue[field].items()) related.push_back(issue_by_id(world, id.integer()));
  std::erase_if(related, [&](const Value& each) { return !is_visible(context, each); });
  return paged(context, related, [&](const Value& each) { return show_issue(world, each); });
}

/// Counting the issue itself.
std::size_t levels_below(const World& world, const Value& issue) {
  std::size_t most = 0;
  for (const Value& id : issue["sub_issue_ids"].items())
    most = std::max(most, levels_below(world, issue_by_id(world, id.integer())));
  return most + 1;
}

void check_adoption(const World& world, const Value& parent, const Value& child) {
  constexpr std::string_view field = "sub_issue_id";
  if (is_pull(parent) || is_pull(child)) throw invalid(field, "Sub issue may only be an issue");
  if (!child["parent_id"].is_null()) throw invalid(field, "Sub issue may only have one parent");
  if (repository_of(world, parent)["owner"] != repository_of(world, child)["owner"]) {
    throw invalid(field, "Sub issue must have the same owner as the parent");
  }
  if (parent["sub_issue_ids"].size() == max_sub_issues)
    throw invalid(field, "Parent cannot have more than 100 sub-issues");
  std::size_t levels = levels_below(world, child);
  for (Value above = parent; !above.is_null(); above = issue_by_id(world, above["parent_id"].integer())) {
    if (above["id"] == child["id"]) throw invalid(field, "Sub issue may not create a circular relationship");
    if (++levels > max_levels) throw invalid(field, "Sub issues cannot be nested more than 8 levels deep");
  }
}

Value orphan(Context& context, const Value& child) {
  const Value parent = issue_by_id(context.tx.world(), child["parent_id"].integer());
  if (!parent.is_null()) save(context, without_id(parent, "sub_issue_ids", child["id"]), "sub_issue_removed");
  return save(context, child.without("parent_id"), "parent_issue_removed");
}

Reply show_anew(const Context& context, const Visit& at, int status = 200) {
  return rest::reply(status, show_issue(context.tx.world(), issue_of(context.tx.world(), at.issue)));
}

Reply list_sub_issues(Context& context) { return list_related(context, "sub_issue_ids"); }

Reply get_parent(Context& context) {
  return show_issue(context.tx.world(), visible_issue(context, visit(context).issue["parent_id"]));
}

Reply add_sub_issue(Context& context) {
  const Visit at = visit_to_relate(context);
  Value child = visible_issue(context, context.args["sub_issue_id"]);
  if (child["parent_id"] == at.issue["id"]) throw invalid("sub_issue_id", "Issue may not contain duplicate sub-issues");
  if (context.args["replace_parent"].is_true() && !child["parent_id"].is_null()) child = orphan(context, child);
  adopt(context, at.issue["id"].integer(), child);
  return show_anew(context, at, 201);
}

Reply remove_sub_issue(Context& context) {
  const Visit at = visit_to_relate(context);
  const Value child = visible_issue(context, context.args["sub_issue_id"]);
  if (child["parent_id"] != at.issue["id"]) throw refusal(400, "The provided sub-issue does not belong to this issue");
  orphan(context, child);
  return show_anew(context, at);
}

Reply reprioritize(Context& context) {
  const Visit at = visit_to_relate(context);
  const Value& args = context.args;
  const bool is_after = !args["after_id"].is_null();
  if (is_after != args["before_id"].is_null())
    throw invalid("after_id", "Exactly one of after_id and before_id must be given");
  if (!at.issue["sub_issue_ids"].contains(args["sub_issue_id"])) throw not_found();
  const Value others = without_item(at.issue["sub_issue_ids"], args["sub_issue_id"]);
  std::vector<Value> ids(others.items().begin(), others.items().end());
  const std::string_view field = is_after ? "after_id" : "before_id";
  const auto neighbour = std::ranges::find(ids, args[field]);
  if (neighbour == ids.end()) throw invalid(field, "The issue must be another sub-issue of the same parent");
  ids.insert(is_after ? neighbour + 1 : neighbour, args["sub_issue_id"]);
  save_issue(context.tx, at.issue.with("sub_issue_ids", Value::list(std::move(ids))));
  return show_anew(context, at);
}

/// Whether the issue is the one with this id, or is blocked by it, also through others.
bool waits_for(const World& world, const Value& issue, std::int64_t id) {
  std::set<std::int64_t> seen{issue["id"].integer()};
  for (std::vector<Value> pending{issue}; !pending.empty();) {
    const Value blockers = pending.back()["blocked_by_ids"];
    pending.pop_back();
    for (const Value& each : blockers.items()) {
      if (seen.insert(each.integer()).second) pending.push_back(issue_by_id(world, each.integer()));
    }
  }
  return seen.contains(id);
}

Reply list_blockers(Context& context) { return list_related(context, "blocked_by_ids"); }
Reply list_blocked(Context& context) { return list_related(context, "blocking_ids"); }

Reply add_blocker(Context& context) {
  constexpr std::string_view field = "issue_id";
  const Visit at = visit_to_relate(context);
  const Value blocker = visible_issue(context, context.args[field]);
  if (is_pull(at.issue) || is_pull(blocker)) throw invalid(field, "Target issue may only be an issue");
  if (at.issue["blocked_by_ids"].contains(blocker["id"])) throw invalid(field, "Target issue has already been taken");
  if (std::max(at.issue["blocked_by_ids"].size(), blocker["blocking_ids"].size()) == max_dependencies) {
    throw invalid(field, "An issue cannot have more than 50 dependencies of one type");
  }
  if (waits_for(context.tx.world(), blocker, at.issue["id"].integer()))
    throw invalid(field, "This dependency would create a cycle");
  save(context, with_id(at.issue, "blocked_by_ids", blocker["id"]), "blocked_by_added");
  save(context, with_id(blocker, "blocking_ids", at.issue["id"]), "blocking_added");
  return show_anew(context, at, 201);
}

Reply remove_blocker(Context& context) {
  const Visit at = visit_to_relate(context);
  const Value blocker = visible_issue(context, context.args["issue_id"]);
  if (!at.issue["blocked_by_ids"].contains(blocker["id"])) throw not_found();
  save(context, without_id(at.issue, "blocked_by_ids", blocker["id"]), "blocked_by_removed");
  save(context, without_id(blocker, "blocking_ids", at.issue["id"]), "blocking_removed");
  return show_anew(context, at);
}

}  // namespace

Value adopt(Context& context, std::int64_t parent_id, const Value& issue) {
  const Value parent = visible_issue(context, parent_id);
  const Value home = repository_of(context.tx.world(), parent);
  require_role(context, home, Role::triage);
  require_unarchived(home);
  check_adoption(context.tx.world(), parent, issue);
  save(context, with_id(parent, "sub_issue_ids", issue["id"]), "sub_issue_added");
  return save(context, issue.with("parent_id", parent_id), "parent_issue_added");
}

std::vector<rest::Endpoint> relation_endpoints() {
  const rest::Input child = integer("sub_issue_id").required().about("An issue's id, which is not its number.");
  return {
      {.name = "issues/list-sub-issues",
       .route = "GET /repos/{owner}/{repo}/issues/{issue_number}/sub_issues",
       .summary = "Lists an issue's sub-issues.",
       .query = with_paging(),
       .scopes = {"issues:read"},
       .handle = list_sub_issues},
      {.name = "issues/get-parent",
       .route = "GET /repos/{owner}/{repo}/issues/{issue_number}/parent",
       .summary = "Reads the issue of which this is a sub-issue.",
       .scopes = {"issues:read"},
       .handle = get_parent},
      {.name = "issues/add-sub-issue",
       .route = "POST /repos/{owner}/{repo}/issues/{issue_number}/sub_issues",
       .summary = "Makes another issue a sub-issue of this one.",
       .body = {child, flag("replace_parent")},
       .scopes = {"issues:write"},
       .handle = add_sub_issue},
      {.name = "issues/remove-sub-issue",
       .route = "DELETE /repos/{owner}/{repo}/issues/{issue_number}/sub_issue",
       .summary = "Makes a sub-issue stand by itself again.",
       .body = {child},
       .scopes = {"issues:write"},
       .handle = remove_sub_issue},
      {.name = "issues/reprioritize-sub-issue",
       .route = "PATCH /repos/{owner}/{repo}/issues/{issue_number}/sub_issues/priority",
       .summary = "Moves a sub-issue among the others.",
       .body = {child, integer("after_id"), integer("before_id")},
       .scopes = {"issues:write"},
       .handle = reprioritize},
      {.name = "issues/list-dependencies-blocked-by",
       .route = "GET /repos/{owner}/{repo}/issues/{issue_number}/dependencies/blocked_by",
       .summary = "Lists the issues that block this one.",
       .query = with_paging(),
       .scopes = {"issues:read"},
       .handle = list_blockers},
      {.name = "issues/list-dependencies-blocking",
       .route = "GET /repos/{owner}/{repo}/issues/{issue_number}/dependencies/blocking",
       .summary = "Lists the issues that this one blocks.",
       .query = with_paging(),
       .scopes = {"issues:read"},
       .handle = list_blocked},
      {.name = "issues/add-blocked-by-dependency",
       .route = "POST /repos/{owner}/{repo}/issues/{issue_number}/dependencies/blocked_by",
       .summary = "Says that another issue blocks this one.",
       .body = {integer("issue_id").required()},
       .scopes = {"issues:write"},
       .handle = add_blocker},
      {.name = "issues/remove-dependency-blocked-by",
       .route = "DELETE /repos/{owner}/{repo}/issues/{issue_number}/dependencies/blocked_by/{issue_id}",
       .summary = "Says that another issue no longer blocks this one.",
       .scopes = {"issues:write"},
       .handle = remove_blocker},
  };
}

}  // namespace sandlot::github
