#include <fmt/core.h>

#include <algorithm>

#include "base/text.hpp"
#include "services/github/core/accounts.hpp"
#include "services/github/core/arguments.hpp"
#include "services/github/core/errors.hpp"
#include "services/github/core/permissions.hpp"
#include "services/github/core/records.hpp"
#include "services/github/issues/resources.hpp"
#include "value/json.hpp"

namespace sandlot::github {
namespace {

Refusal absence(const Context& context, const Value& repository, std::int64_t number) {
  const World& world = context.tx.world();
  const Value tombstone = world.find(bookkeeping(), tombstone_key(repository["id"].integer(), number));
  if (tombstone.is_null()) return not_found();
  if (tombstone["number"].is_null()) return refusal(410, "This issue was deleted");
  const Value home = repository_of(world, tombstone);
  if (home.is_null() || role_of(context, home) == Role::none) return not_found();
  const std::string_view path = context.notes["path"].text();
  const std::string own = fmt::format("/issues/{}/", number);
  const std::size_t at = path.rfind(own);
  const std::string_view rest = at == std::string_view::npos ? "" : path.substr(at + own.size() - 1);
  return refusal(301, "Moved Permanently",
                 Value::object({{"url", issue_url(home, tombstone["number"].integer(), rest)}}));
}

Visit visit_in(const Context& context, const Value& repository, std::optional<std::int64_t> given) {
  require_raw_bodies(context);
  const std::int64_t number = given.value_or(context.args["issue_number"].integer());
  const Value issue = find_issue(context.tx.world(), repository["id"].integer(), number);
  if (!is_pull(issue) && !repository["has_issues"].is_true()) throw refusal(410, "Issues are disabled for this repo");
  if (issue.is_null()) throw absence(context, repository, number);
  return {repository, issue, login_of(context), role_of(context, repository)};
}

}  // namespace

void Visit::require(Role needed) const {
  if (role < needed) throw forbidden("Must have admin rights to Repository.");
}

Visit visit(const Context& context, std::optional<std::int64_t> number) {
  Visit found = visit_in(context, find_repo(context), number);
  if (!is_listable(context.actor, found.repository, found.issue)) require_permission(context.actor, {"issues:read"});
  return found;
}

Visit visit_to_change(const Context& context, std::optional<std::int64_t> number) {
  Visit found = visit_in(context, find_repo_to_change(context, Role::read), number);
  if (!is_pull(found.issue)) require_permission(context.actor, {"issues:write"});
  return found;
}

bool is_listable(const Actor& actor, const Value& repository, const Value& issue) {
  const bool reads_issues = !repository["private"].is_true() || has_permission(actor, "issues:read");
  if (is_pull(issue)) return reads_issues || has_permission(actor, "pull_requests:read");
  return reads_issues && repository["has_issues"].is_true();
}

void require_raw_bodies(const Context& context) {
  const std::string_view accept = context.notes["headers"]["accept"].text();
  if (accept.find("vnd.github") == std::string_view::npos || accept.find(".text-match") != std::string_view::npos)
    return;
  for (const char* format : {".html", ".text", ".full"}) {
    if (accept.find(format) != std::string_view::npos) throw unsupported("bodies as HTML or plain text");
  }
}

void require_unlocked(const World& world, const Value& issue, std::string_view actor) {
  if (issue["locked"].is_true() && role_of(world, repository_of(world, issue), actor) < Role::write) {
    throw forbidden("Unable to create comment because issue is locked.");
  }
}

std::string time_argument(const Context& context, std::string_view name, std::string_view resource) {
  const auto time = time_in(context, name, resource);
  return time ? timestamp(*time) : "";
}

bool has_name(const Value& names, std::string_view name) {
  return std::ranges::any_of(names.items(), [&](const Value& each) { return equals_ignoring_case(each.text(), name); });
}

std::vector<std::string> names_in(const Value& list, std::string_view argument, std::string_view key) {
  std::vector<std::string> names;
  for (const Value& item : list.items()) {
    if (item["suggest"].is_true() || item.find("rationale") != nullptr || item.find("confidence") != nullptr) {
      throw unsupported("suggested changes to issues");
    }
    const Value& name = item.is_object() ? item[key] : item;
    if (!name.is_string())
      throw invalid_request(fmt::format("For 'properties/{}', {} is not a string.", argument, to_json(item)));
    names.push_back(name.string());
  }
  return names;
}

}  // namespace sandlot::github
