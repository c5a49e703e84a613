#include "services/github/search/issue_qualifiers.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <map>
#include <string>
#include <utility>
#include <vector>

#include "base/text.hpp"
#include "services/github/ci/ci.hpp"
#include "services/github/core/accounts.hpp"
#include "services/github/core/errors.hpp"
#include "services/github/issues/reactions.hpp"
#include "services/github/issues/resources.hpp"
#include "services/github/pulls/reviews.hpp"

namespace sandlot::github::search {
namespace {

Refusal lacking(const Term& term) {
  return unsupported(fmt::format("the search qualifier {}", abbreviate(term.text, 100)));
}

Test field_is(const char* field, Value wanted) {
  return [field, wanted = std::move(wanted)](const Value& issue) { return issue[field] == wanted; };
}

Test negated(Test test) {
  return [test = std::move(test)](const Value& issue) { return !test(issue); };
}

Test pull_with(const char* flag, bool wanted) {
  return [flag, wanted](const Value& issue) { return is_pull(issue) && issue[flag].is_true() == wanted; };
}

Test repository_with(const World& world, const char* flag, bool wanted) {
  return [&world, flag, wanted](const Value& issue) { return repository_of(world, issue)[flag].is_true() == wanted; };
}

Test by_kind(const World& world, const Term& term) {
  const std::string word = to_lower(term.value);
  if (word == "issue") return negated(is_pull);
  if (is_listed(word, "pr pull-request")) return is_pull;
  if (term.qualifier == "type") throw lacking(term);
  if (is_listed(word, "open closed")) return field_is("state", word);
  if (is_listed(word, "merged unmerged")) return pull_with("merged", word == "merged");
  if (word == "draft") return pull_with("draft", true);
  if (is_listed(word, "locked unlocked")) return field_is("locked", word == "locked");
  if (is_listed(word, "public private")) return repository_with(world, "private", word == "private");
  throw lacking(term);
}

Test by_presence(const Term& term) {
  const std::string word = to_lower(term.value);
  const char* field = nullptr;
  for (const auto& [name, own] :
       {std::pair("label", "labels"), std::pair("assignee", "assignees"), std::pair("milestone", "milestone"),
        std::pair("parent-issue", "parent_id"), std::pair("sub-issue", "sub_issue_ids")}) {
    if (word == name) field = own;
  }
  if (field == nullptr) throw lacking(term);
  return [field, wanted = term.qualifier == "has"](const Value& issue) {
    return (issue[field].is_list() ? issue[field].size() > 0 : !issue[field].is_null()) == wanted;
  };
}

std::string login_in(const Context& context, const Term& term) {
  std::string name = term.value == "@me" ? login_of(context) : term.value.substr(term.value.starts_with('@') ? 1 : 0);
  if (name.starts_with("app/")) name = name.substr(4) + "[bot]";
  const Value user = find_user(context.tx.world(), name);
  if (!user.is_null()) return user["login"].string();
  throw invalid_query(
      "The listed users cannot be searched either because the users do not exist or you do not have permission to view "
      "the users.");
}

Test by_person(const Context& context, const Term& term) {
  if (term.qualifier == "assignee" && term.value == "*") return by_presence({.qualifier = "has", .value = "assignee"});
  return [&world = context.tx.world(), way = term.qualifier, login = login_in(context, term)](const Value& issue) {
    const auto counts = [&](std::string_view one) { return way == one || way == "involves"; };
    const auto is_theirs = [&](const Value& record) { return record["user"] == login; };
    return (counts("author") && is_theirs(issue)) || (counts("assignee") && issue["assignees"].contains(login)) ||
           (counts("mentions") && is_mentioned(world, issue, login)) ||
           (counts("commenter") && std::ranges::any_of(comments_on(world, issue), is_theirs));
  };
}

Test by_place(const Context& context, const Term& term) {
  return [&world = context.tx.world(), holds = place_test(context, term)](const Value& issue) {
    return holds(repository_of(world, issue));
  };
}

Test by_name(const World& world, const Term& term) {
  if (term.qualifier == "label") {
    return [names = term.alternatives](const Value& issue) {
      return std::ranges::any_of(names, [&](const std::string& name) { return has_name(issue["labels"], name); });
    };
  }
  if (term.qualifier == "team")
    return [&world, name = term.value](const Value& issue) { return is_mentioned(world, issue, name); };
  return [&world, field = term.qualifier, name = term.value](const Value& issue) {
    return equals_ignoring_case((field == "language" ? repository_of(world, issue) : issue)[field].text(), name);
  };
}

/// "approved" or "changes_requested" by each reviewer's latest verdict, or "none".
std::string_view review_verdict(const World& world, const Value& pull) {
  std::map<std::string, std::string> latest;
  for (const Value& review : reviews_of(world, pull)) {
    if (is_listed(review["state"].text(), "APPROVED CHANGES_REQUESTED DISMISSED"))
      latest[review["user"].string()] = review["state"].string();
  }
  const auto has = [&](std::string_view state) {
    return std::ranges::any_of(latest, [&](const auto& each) { return each.second == state; });
  };
  return has("CHANGES_REQUESTED") ? "changes_requested" : (has("APPROVED") ? "approved" : "none");
}

std::string_view head_status(const World& world, const Value& pull) {
  const Value states = check_states(world, pull["repo_id"].integer(), head_sha(pull));
  const auto has = [&](const Value& state) { return std::ranges::count(states.members(), state, &Member::value) > 0; };
  return has("failure") ? "failure" : (has("pending") || states.size() == 0 ? "pending" : "success");
}

Test by_reviewer(const Context& context, const Term& term) {
  return [&world = context.tx.world(), way = term.qualifier, login = login_in(context, term)](const Value& pull) {
    if (way == "reviewed-by") {
      return std::ranges::any_of(reviews_of(world, pull), [&](const Value& review) {
        return review["user"] == login && review["state"] != "PENDING";
      });
    }
    const auto has_them = [&](const Value& slug) {
      return is_on_team(world, find_team(world, repository_of(world, pull)["owner"].text(), slug.text()), login);
    };
    return pull["requested_reviewers"].contains(login) ||
           (way == "review-requested" && std::ranges::any_of(pull["requested_teams"].items(), has_them));
  };
}

/// The test is for pull requests alone.
Test pull_qualifier(const Context& context, const Term& term) {
  const World& world = context.tx.world();
  const std::string& name = term.qualifier;
  const std::string word = to_lower(term.value);
  if (is_listed(name, "head base")) {
    return [name, word](const Value& pull) {
      const std::string branch = to_lower(pull[name]["ref"].text());
      return name == "head" ? branch.starts_with(word) : branch == word;
    };
  }
  if (name == "status") return [&world, word](const Value& pull) { return head_status(world, pull) == word; };
  if (name == "review") {
    if (!is_listed(word, "none approved changes_requested")) throw lacking(term);
    return [&world, word](const Value& pull) { return review_verdict(world, pull) == word; };
  }
  if (name == "team-review-requested") {
    return [&world, word](const Value& pull) {
      const std::string prefix = to_lower(repository_of(world, pull)["owner"].text()) + "/";
      return word.starts_with(prefix) && pull["requested_teams"].contains(word.substr(prefix.size()));
    };
  }
  return is_listed(name, "reviewed-by review-requested user-review-requested") ? by_reviewer(context, term) : Test();
}

bool truth_in(const Term& term) {
  if (!is_listed(to_lower(term.value), "true false"))
    throw invalid_query(fmt::format("\"{}\" is neither true nor false.", term.value));
  return to_lower(term.value) == "true";
}

}  // namespace

Test issue_qualifier(const Context& context, const Term& term) {
  const World& world = context.tx.world();
  const std::string& name = term.qualifier;
  if (is_listed(name, "is type")) return by_kind(world, term);
  if (name == "state") return field_is("state", to_lower(term.value));
  if (name == "reason")
    return field_is("state_reason", replace_all(replace_all(to_lower(term.value), " ", "_"), "-", "_"));
  if (is_listed(name, "no has")) return by_presence(term);
  if (is_listed(name, "author assignee mentions commenter involves")) return by_person(context, term);
  if (is_place(term)) return by_place(context, term);
  if (is_listed(name, "created updated closed merged")) return time_test(term);
  if (is_listed(name, "label milestone team language")) return by_name(world, term);
  if (name == "draft") return pull_with("draft", truth_in(term));
  if (name == "archived") return repository_with(world, "archived", truth_in(term));
  if (is_listed(name, "comments reactions interactions")) {
    return [&world, name, range = number_range(term.value)](const Value& issue) {
      return range.contains(count_of(world, issue, name));
    };
  }
  if (Test test = pull_qualifier(context, term)) {
    return [test = std::move(test)](const Value& issue) { return is_pull(issue) && test(issue); };
  }
  if (is_listed(name, "project linked parent-issue sub-issue blocked-by blocking review-involves")) throw lacking(term);
  return {};
}

std::int64_t count_of(const World& world, const Value& issue, std::string_view what) {
  if (what == "comments") return issue["comments"].integer();
  const Value counts = show_reactions(world, "issue", issue["id"].integer(), "");
  if (what == "interactions") return counts["total_count"].integer() + issue["comments"].integer();
  if (what == "reactions") return counts["total_count"].integer();
  const std::string_view emoji = what.substr(what.find('-') + 1);
  for (const auto& [name, content] :
       {std::pair("smile", "laugh"), std::pair("thinking_face", "confused"), std::pair("tada", "hooray")}) {
    if (emoji == name) return counts[content].integer();
  }
  return counts[emoji].integer();
}

}  // namespace sandlot::github::search
