#include "cli/revision.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <limits>
#include <string>
#include <string_view>

#include "base/files.hpp"
#include "base/text.hpp"
#include "cli/console.hpp"
#include "cli/git.hpp"
#include "cli/settings.hpp"
#include "cli/warning.hpp"
#include "value/json.hpp"

namespace sandlot::cli {
namespace {

std::string variable(const char* name) { return setting(name).value_or(""); }

/// Empty unless the text starts so.
std::string after(std::string_view prefix, std::string_view text) {
  return std::string(text.starts_with(prefix) ? text.substr(prefix.size()) : "");
}

void fill(std::string& field, std::string_view value) {
  if (field.empty()) field = value;
}

void fill_number(Revision& revision, std::optional<std::int64_t> number) {
  if (!revision.pull_request && number && *number > 0 && *number <= std::numeric_limits<int>::max())
    revision.pull_request = number;
}

void read_own_variables(Revision& revision) {
  revision.repository = variable("SANDLOT_REPOSITORY");
  revision.branch = variable("SANDLOT_BRANCH");
  revision.commit = variable("SANDLOT_COMMIT");
  revision.base_branch = variable("SANDLOT_BASE_BRANCH");
  revision.pull_request = named_pull_request();
}

void read_github(Revision& revision) {
  const Value event = github_event();
  const Value& pull = event["pull_request"];
  const std::string ref = variable("GITHUB_REF");
  const std::string pull_ref = after("refs/pull/", ref);
  const std::string kind = variable("GITHUB_EVENT_NAME");
  // The last three name the default branch in GITHUB_REF, whatever code the job checks out.
  revision.proposed |= pull.is_object() || !pull_ref.empty() || setting("GITHUB_HEAD_REF") ||
                       setting("GITHUB_BASE_REF") || kind.starts_with("pull_request") ||
                       is_listed(kind, "merge_group issue_comment workflow_run repository_dispatch");
  fill_number(revision, pull["number"].integer());
  fill_number(revision, parse_decimal(pull_ref.substr(0, pull_ref.find('/'))));
  if (event["issue"]["pull_request"].is_object()) fill_number(revision, event["issue"]["number"].integer());

  fill(revision.repository, variable("GITHUB_REPOSITORY"));
  fill(revision.branch, variable("GITHUB_HEAD_REF"));
  fill(revision.branch, pull["head"]["ref"].text());
  fill(revision.branch, after("refs/heads/", ref));
  if (ref.empty() && variable("GITHUB_REF_TYPE") != "tag") fill(revision.branch, variable("GITHUB_REF_NAME"));
  fill(revision.commit, pull["head"]["sha"].text());
  fill(revision.commit, variable("GITHUB_SHA"));
  fill(revision.base_branch, variable("GITHUB_BASE_REF"));
  fill(revision.base_branch, pull["base"]["ref"].text());
  fill(revision.base_branch, after("refs/heads/", event["merge_group"]["base_ref"].text()));
  fill(revision.base_branch, event["repository"]["default_branch"].text());
}

void read_gitlab(Revision& revision) {
  fill_number(revision, parse_decimal(variable("CI_MERGE_REQUEST_IID")));
  fill_number(revision, parse_decimal(variable("CI_EXTERNAL_PULL_REQUEST_IID")));
  revision.proposed |= setting("CI_MERGE_REQUEST_TARGET_BRANCH_NAME").has_value();
  fill(revision.repository, variable("CI_MERGE_REQUEST_PROJECT_PATH"));
  fill(revision.repository, variable("CI_PROJECT_PATH"));
  fill(revision.branch, variable("CI_MERGE_REQUEST_SOURCE_BRANCH_NAME"));
  fill(revision.branch, variable("CI_COMMIT_BRANCH"));
  if (!setting("CI_COMMIT_TAG")) fill(revision.branch, variable("CI_COMMIT_REF_NAME"));
  fill(revision.commit, variable("CI_MERGE_REQUEST_SOURCE_BRANCH_SHA"));
  fill(revision.commit, variable("CI_COMMIT_SHA"));
  fill(revision.base_branch, variable("CI_MERGE_REQUEST_TARGET_BRANCH_NAME"));
  fill(revision.base_branch, variable("CI_EXTERNAL_PULL_REQUEST_TARGET_BRANCH_NAME"));
  fill(revision.base_branch, variable("CI_DEFAULT_BRANCH"));
}

/// Other services may check a fork's pull request out under the name of the base branch.
bool is_pull_request_elsewhere() {
  static constexpr std::array names{"CHANGE_ID",       "CIRCLE_PULL_REQUEST", "BUILDKITE_PULL_REQUEST",
                                    "BITBUCKET_PR_ID", "TRAVIS_PULL_REQUEST", "SYSTEM_PULLREQUEST_PULLREQUESTID"};
  return std::ranges::any_of(names, [](const char* name) { return setting(name).value_or("false") != "false"; });
}

/// "acme/shop" of https://user:key@host/acme/shop.git or git@host:acme/shop.git. Empty for a path on this machine.
std::string repository_in(std::string_view url) {
  const std::size_t scheme = url.find("://");
  const std::size_t start = scheme == std::string_view::npos ? url.find(':') : url.find('/', scheme + 3);
  if (start == std::string_view::npos || url.starts_with("file:")) return {};
  url.remove_prefix(start + 1);
  if (url.ends_with('/')) url.remove_suffix(1);
  if (url.ends_with(".git")) url.remove_suffix(4);
  return std::string(url);
}

std::string default_branch() {
  const std::string listing = ask_git({"for-each-ref", "--format=%(refname) %(symref)", "refs/remotes/origin/HEAD",
                                       "refs/heads/main", "refs/heads/master"});
  std::string local;
  for (const std::string_view line : split(listing, '\n')) {
    if (std::string name = after("refs/remotes/origin/HEAD refs/remotes/origin/", line); !name.empty()) return name;
    fill(local, after("refs/heads/", trim(line)));
  }
  return local;
}

struct WorkingTree {
  std::string commit;
  std::string branch;
  bool is_modified = false;
  bool has_diverged = false;  ///< It is ahead of its upstream, or behind
};

WorkingTree working_tree() {
  const std::string status =
      ask_git({"--no-optional-locks", "status", "--porcelain=v2", "--branch", "--untracked-files=no"});
  WorkingTree tree;
  for (const std::string_view line : split(status, '\n')) {
    if (line != "# branch.oid (initial)") fill(tree.commit, after("# branch.oid ", line));
    if (line != "# branch.head (detached)") fill(tree.branch, after("# branch.head ", line));
    tree.has_diverged |= line.starts_with("# branch.ab ") && line != "# branch.ab +0 -0";
    tree.is_modified |= !line.empty() && !line.starts_with('#');
  }
  return tree;
}

void warn_of_own_changes(const WorkingTree& tree) {
  warn(fmt::format("this run moves none of the server's baselines: {} {}", tree.branch,
                   tree.is_modified ? "has uncommitted changes" : "differs from its upstream"),
       "`sandlot baseline promote` can pin its results");
}

void read_git(Revision& revision) {
  const WorkingTree tree = working_tree();
  const bool is_by_hand = revision.branch.empty();
  fill(revision.commit, tree.commit);
  fill(revision.branch, tree.branch);
  revision.uncommitted = tree.is_modified;
  if (revision.repository.empty())
    revision.repository = repository_in(ask_git({"config", "--get", "remote.origin.url"}));
  if (revision.base_branch.empty()) revision.base_branch = default_branch();
  // What one person tries out must not become what the whole team is held to.
  const bool is_shared = setting("SANDLOT_URL") && !revision.repository.empty() && !revision.branch.empty();
  if (is_by_hand && is_shared && (tree.is_modified || tree.has_diverged)) {
    revision.proposed = true;
    if (revision.branch == revision.base_branch) warn_of_own_changes(tree);
  }
}

}  // namespace

std::optional<std::int64_t> named_pull_request() {
  const char* name = "SANDLOT_PULL_REQUEST";
  const auto number = setting(name);
  return number ? std::optional(parse_whole_number(name, *number, 1, std::numeric_limits<int>::max())) : std::nullopt;
}

Value github_event() {
  const auto path = setting("GITHUB_EVENT_PATH");
  if (!path) return {};
  return parse_json(read_file(*path, max_document_bytes).value_or("")).value_or({});
}

Revision find_revision() {
  Revision revision;
  read_own_variables(revision);
  read_github(revision);
  read_gitlab(revision);
  read_git(revision);
  revision.proposed |= revision.pull_request || is_pull_request_elsewhere();
  fill(revision.base_branch, "main");
  return revision;
}

}  // namespace sandlot::cli
