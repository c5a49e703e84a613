#include <fmt/core.h>

#include <utility>

#include "services/common/objects.hpp"
#include "services/github/core/accounts.hpp"
#include "services/github/core/records.hpp"
#include "services/github/issues/resources.hpp"
#include "services/github/pulls/merge_rules.hpp"
#include "services/github/pulls/pulls.hpp"
#include "services/github/pulls/reviews.hpp"

namespace sandlot::github {
namespace {

/// A fork that was deleted shows as null.
Value show_end(const World& world, const Value& end) {
  const Value repository = repository_by_id(world, end["repo_id"].integer());
  const std::string_view label = end["label"].text();
  return Value::object({{"label", label},
                        {"ref", end["ref"]},
                        {"sha", end["sha"]},
                        {"user", show_user(world, label.substr(0, label.find(':')))},
                        {"repo", repository.is_null() ? Value() : show_repository(world, repository)}});
}

}  // namespace

std::string pull_url(const Value& repository, const Value& record, std::string_view rest) {
  return repo_url(repository, fmt::format("/pulls/{}{}", record["number"].integer(), rest));
}

std::string pull_html_url(const Value& repository, const Value& record, std::string_view rest) {
  return repo_html_url(repository, fmt::format("/pull/{}{}", record["number"].integer(), rest));
}

Value show_pull_briefly(const World& world, const Value& pull) {
  const Value repository = repository_of(world, pull);
  const std::int64_t number = pull["number"].integer();
  std::vector<Member> links = {{"self", pull_url(repository, pull)},
                               {"html", pull_html_url(repository, pull)},
                               {"issue", issue_url(repository, number)},
                               {"comments", issue_url(repository, number, "/comments")},
                               {"review_comments", pull_url(repository, pull, "/comments")},
                               {"review_comment", repo_url(repository, "/pulls/comments{/number}")},
                               {"commits", pull_url(repository, pull, "/commits")},
                               {"statuses", repo_url(repository, "/statuses/" + head_sha(pull))}};
  std::vector<Member> members = {{"id", pull["pull_id"]}, {"node_id", node_id("PR", pull["pull_id"].integer())}};
  for (auto& [name, url] : links) {
    members.push_back({name == "self" ? "url" : name.string() + "_url", url});
    url = Value::object({{"href", url}});
  }
  members.insert(members.end(), {{"diff_url", pull_html_url(repository, pull, ".diff")},
                                 {"patch_url", pull_html_url(repository, pull, ".patch")},
                                 {"draft", pull["draft"]},
                                 {"merged_at", pull["merged_at"]},
                                 {"merge_commit_sha", pull["merge_commit_sha"]},
                                 {"requested_reviewers", show_users(world, pull["requested_reviewers"])},
                                 {"requested_teams", show_requested_teams(world, repository, pull)},
                                 {"head", show_end(world, pull["head"])},
                                 {"base", show_end(world, pull["base"])},
                                 {"auto_merge", nullptr},
                                 {"_links", Value::object(std::move(links))}});
  return show_issue_basics(world, pull).without("comments").with(Value::object(std::move(members)));
}

Value show_pull(const World& world, const Value& pull) {
  Code code(world, repository_of(world, pull));
  const bool is_open = pull["state"] == "open";
  const bool can_rebase = is_open && pull["mergeable"].is_true() && rebase(code, pull, git::signature("", "", 0));
  std::vector<Member> members = {{"mergeable", only_if(is_open, pull["mergeable"])},
                                 {"rebaseable", only_if(is_open, can_rebase)},
                                 {"mergeable_state", mergeable_state(world, code, pull)},
                                 {"merged_by", show_user(world, pull["merged_by"].text())},
                                 {"review_comments", kept_count(world, pull["pull_id"].integer(), comments_on_pull)}};
  copy_members(members, pull,
               {"merged", "comments", "maintainer_can_modify", "commits", "additions", "deletions", "changed_files"});
  return show_pull_briefly(world, pull).with(Value::object(std::move(members)));
}

}  // namespace sandlot::github
