#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "services/common/rest/api.hpp"
#include "services/github/code/store.hpp"
#include "services/github/issues/issues.hpp"

/// Pull requests. A `pull` is a record of `pull_requests()`, whose indexes are "state", "head_sha" and "head_ref", and
/// for open ones "head" and "base".
namespace sandlot::github {

/// By `issue_key` and `id_key`.
const Collection& reviews();
/// By `id_key`. Indexes: "pull" (from `issue_key`), and "repo" for those that are not pending.
const Collection& review_comments();

/// The pull request that a call is about, and who calls.
struct PullVisit {
  Code code;
  Value pull;
  std::string login;
};
/// By the argument `pull_number`. The second refuses an archived repository.
PullVisit visit_pull(const Context& context);
PullVisit visit_pull_to_change(const Context& context);
/// Refuses a caller who neither opened it nor may write to the repository.
void require_author_or_writer(const Context& context, const PullVisit& visit);

/// What the keys of a pull request's reviews and comments start with. `record` is any of the three.
std::string pull_prefix(const Value& record);
/// The pull request as it is stored now.
Value pull_of(const World& world, const Value& record);
/// `side` is "head" or "base"; or "head_sha", with a commit in place of the branch.
std::vector<Value> open_pulls_at(const World& world, std::string_view side, std::int64_t repo_id,
                                 std::string_view branch);
inline std::string head_sha(const Value& pull) { return pull["head"]["sha"].string(); }
/// The git objects, oldest first.
std::vector<Value> commits_of(const Code& code, const Value& pull);

/// Opens one, or refuses as GitHub would. `fields` has title, and perhaps body, draft and maintainer_can_modify. It
/// sends no webhook.
Value open_pull(Transaction& tx, Code& code, std::string_view author, const Value& head_repository,
                std::string_view head, std::string_view base, const Value& fields);
/// Points it at another base, or refuses.
Value change_base(Transaction& tx, Code& code, const Value& pull, std::string_view base);
/// The record with its ends, counts and mergeability as its branches are now. It moves the refs under refs/pull.
Value measure(Transaction& tx, Code& code, const Value& pull);
/// For a closed one that is about to be opened, by whichever route. Refuses as GitHub would.
Value prepare_reopening(Transaction& tx, const Value& pull);
/// Closes it as merged by a commit, with the issues that it fixes.
Value mark_merged(Transaction& tx, const Code& code, const Value& pull, std::string_view actor,
                  std::string_view commit);

std::string pull_url(const Value& repository, const Value& record, std::string_view rest = {});
std::string pull_html_url(const Value& repository, const Value& record, std::string_view rest = {});
/// As lists show it, and whole.
Value show_pull_briefly(const World& world, const Value& pull);
Value show_pull(const World& world, const Value& pull);

/// Reads `pull_requests` of a repository in a world's file.
void seed_pulls(Transaction& tx, const Value& repository, const Node& entry);

std::vector<rest::Endpoint> pull_endpoints();
std::vector<rest::Endpoint> merge_endpoints();
std::vector<rest::Endpoint> reviewer_endpoints();
std::vector<rest::Endpoint> review_endpoints();
std::vector<rest::Endpoint> review_comment_endpoints();

}  // namespace sandlot::github
